// Package bench measures the real binary: beside its peers, at scale, and under load. scripts/benchmark runs it.
package bench
