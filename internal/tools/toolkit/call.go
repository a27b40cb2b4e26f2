package toolkit

import (
	"picket/internal/analysis"
	"picket/internal/analysis/hunt"
	"picket/internal/analysis/ranking"
	"picket/internal/core/catalog"
	"picket/internal/core/cursor"
)

// A Call is all that a tool may use to answer one request.
type Call struct {
	// Reader runs the call's queries. The reasons that it gathers end the answer.
	*analysis.Reader

	Caller string
	// User is whom the back ends run the call as. It is empty unless the persona impersonates.
	User    string
	View    *catalog.View
	Cursors *cursor.Sealer
	// Rules is nil if the operator has given none.
	Rules *hunt.Library
	// Receipt ends the answer, unless it is empty.
	Receipt string

	untrusted *untrusted
	// assets is how many assets an in_assets filter stood for.
	assets int
}

// Aside returns a call for queries whose shortcomings are noted apart.
func (c *Call) Aside() *Call {
	aside := *c
	aside.Reader = c.Reader.Aside()
	return &aside
}

// Ranker returns a ranker that breaks ties by what this caller sees.
func (c *Call) Ranker() ranking.Ranker {
	return ranking.Ranker{Reader: c.Reader, Mask: c.Display(nil).Value}
}
