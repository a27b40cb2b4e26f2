// Package check tests a catalog against the back ends, through each persona's own login.
//
// [Check] asks whether what the catalog says is true, and who enforces each of its rules. [Drift] asks
// what holds data that the catalog does not mention. [Doctor] asks whether each login works and has
// the permissions that serving needs.
package check
