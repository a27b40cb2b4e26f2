// Package oracle compares the tools with a plain computation in memory, on generated
// events, rows, mappings and questions. Its tests share no code with the tools.
package oracle
