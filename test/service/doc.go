// Package service tests picket as a team's HTTP service: identity, limits, replicas and reloads.
package service
