package postgres

import (
	"fmt"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

func (p *plan) echoesIn(d *catalog.Dataset) *query.Echoes {
	if p.echoes[d] == nil {
		hidden, _ := p.hiddenIn(d)
		p.echoes[d] = query.EchoesIn(d, hidden, p.scope.Veil)
	}
	return p.echoes[d]
}

// echoedNear returns the columns that tell whether another has an echo.
func (p *plan) echoedNear(column catalog.Path) []catalog.Path {
	echoes := p.echoesIn(column.Dataset)
	if !echoes.Reach(column.Field) || !p.mayHoldText(column) {
		return nil
	}
	return p.readableNear(column, echoes.Read)
}

// mayEcho returns a condition that every row meets in which a column repeats a credential of another.
func (s *statement) mayEcho(p catalog.Path) string {
	var either []string
	for _, source := range s.readableNear(p, s.echoesIn(p.Dataset).Sources) {
		if source.Field != p.Field {
			either = append(either, s.mayShowCredential(source))
		}
	}

	forms := s.bind(veil.EchoForms, "text[]")
	return fmt.Sprintf("CASE WHEN %s ~ ALL(%s) THEN %s ELSE false END", plainText(s.column(p)), forms, anyOf(either))
}

func (s *statement) mayShowCredential(p catalog.Path) string {
	hints := s.mayHoldCredential(p.Field)
	if p.Kind == catalog.Object { // Its text has its keys too.
		hints = query.MayListCredential(p.Field)
	}

	either := []string{s.inText(hints, s.column(p))}
	if k := s.kinOf(p.Field); k != nil {
		either = append(either, s.mayBeLed(k, p))
	}
	return anyOf(either)
}
