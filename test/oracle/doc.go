// Package oracle compares the log tools with a plain computation in memory, on generated
// events, mappings and questions. Its tests share no code with the tools.
package oracle
