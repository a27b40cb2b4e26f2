// Package draft writes a first catalog from what a login can read.
//
// A [Draft] gains a dataset for each index pattern or table that is surveyed. It lists only the fields
// that hold data, withholds those that look sensitive, and leaves a TODO wherever only a person can
// explain or decide. [Init] writes one beside a configuration, and never replaces a file.
package draft
