// Package faults tests what callers are told, and what picket leaves behind, when a back end fails.
package faults
