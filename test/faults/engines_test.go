package faults

import (
	"testing"

	"picket/internal/estate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func TestAStoppedEngineIsNamedAndSurvived(t *testing.T) {
	e := estatetest.Own(t, "faults")
	r := newRig(t, Setup{Estate: e})
	for engine, probes := range map[string][2]probe{estate.OpenSearch: {logs, cmdb}, estate.Postgres: {cmdb, logs}} {
		r.works(probes[0])
		if err := e.StopEngine(t.Context(), engine); err != nil {
			t.Fatal(err)
		}
		r.fails(probes[0], "refused the connection")
		r.works(probes[1])
		if err := e.StartEngine(t.Context(), engine); err != nil {
			t.Fatal(err)
		}
		r.works(probes[0])
	}
}
