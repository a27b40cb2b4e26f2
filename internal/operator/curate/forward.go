// Package curate forwards to survey, draft and check, until its users import those.
package curate

import (
	"picket/internal/operator/check"
	"picket/internal/operator/draft"
	"picket/internal/operator/survey"
)

// These types have moved.
type (
	Access    = survey.Access
	Inventory = survey.Inventory
	Subject   = survey.Subject
	Draft     = draft.Draft
	Outline   = draft.Outline
	Report    = check.Report
	Finding   = check.Finding
)

// These functions and values have moved.
var (
	Explain    = survey.Explain
	Profile    = survey.Profile
	TimeNames  = survey.TimeNames
	Check      = check.Check
	Drift      = check.Drift
	Unloadable = check.Unloadable
)
