package drivers_test

import (
	"strings"
	"testing"

	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

func TestEachDriverOpensASourceOfItsShape(t *testing.T) {
	for _, test := range []struct {
		source config.Source
		shape  catalog.Shape
		text   catalog.Kind
	}{
		{config.Source{Type: config.OpenSearch, URL: "http://127.0.0.1"}, catalog.Indexes, catalog.Text},
		{config.Source{Type: config.Elasticsearch, URL: "http://127.0.0.1"}, catalog.Indexes, catalog.Text},
		{config.Source{Type: config.Postgres, URL: "postgres://127.0.0.1/cmdb"}, catalog.Tables, catalog.Keyword},
	} {
		t.Run(string(test.source.Type), func(t *testing.T) {
			driver, err := drivers.For(test.source.Type)
			if err != nil {
				t.Fatal(err)
			}
			if driver.Shape() != test.shape || catalog.ShapeOf(test.source.Type) != test.shape {
				t.Errorf("the driver or the catalog gives it another shape than %v", test.shape)
			}
			if kind := driver.Kind("text"); kind != test.text {
				t.Errorf("text is of kind %v, want %v", kind, test.text)
			}

			source, err := driver.Open(test.source, config.Login{User: "reader"}, backend.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer source.Close()

			_, isLogs := source.(backend.LogSource)
			_, isTables := source.(backend.TableSource)
			if isLogs != (test.shape == catalog.Indexes) || isTables != (test.shape == catalog.Tables) {
				t.Errorf("it is a LogSource: %t, and a TableSource: %t", isLogs, isTables)
			}
		})
	}
}

func TestAnUnknownTypeIsAnError(t *testing.T) {
	cfg := &config.Config{
		Sources:  map[string]config.Source{"siem": {Type: "loki", URL: "http://127.0.0.1"}},
		Personas: map[string]config.Persona{"analyst": {"siem": {}}},
	}

	_, err := drivers.OpenAll(cfg, "analyst", nil)
	if err == nil || !strings.Contains(err.Error(), `source siem: picket has no driver for the type "loki"`) {
		t.Errorf("got %v", err)
	}
	if catalog.ShapeOf("loki") != catalog.NoShape || catalog.KindOf("loki", "keyword") != catalog.Untyped {
		t.Error("the catalog takes it for another type")
	}
}
