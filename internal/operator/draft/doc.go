// Package draft writes a first catalog from what a login can read.
//
// A [Draft] gains a dataset for each index pattern or table that is surveyed. It lists only the fields
// that hold data, explains those that package logkind knows, masks personal data, withholds secrets, and
// leaves a TODO where a person has to decide.
//
// [Init] writes one beside a configuration, and never replaces a file.
package draft
