package gate

import (
	"strconv"
	"testing"

	"picket/internal/core/config"
)

func TestOnlySoManyUsersKeepSourcesOfTheirOwn(t *testing.T) {
	store := config.Source{Type: config.OpenSearch, URL: "http://127.0.0.1"} // Nothing connects to it.
	g := &Gate{Options: Options{Config: &config.Config{
		Sources:  map[string]config.Source{"own": store, "shared": store},
		Personas: map[string]config.Persona{"p": {"own": {User: "service", Impersonate: true}, "shared": {}}},
	}}}
	c, err := g.connect("p")
	if err != nil {
		t.Fatal(err)
	}

	ana := c.backendsOf("ana")
	for i := range 5000 {
		other := c.backendsOf(strconv.Itoa(i))
		if other.Logs["own"] == ana.Logs["own"] || other.Logs["shared"] != ana.Logs["shared"] {
			t.Fatal("a source must be shared just if its login does not impersonate")
		}
		if c.backendsOf("ana").Logs["own"] != ana.Logs["own"] {
			t.Fatal("a busy user lost what she had learnt")
		}
	}
	if len(c.byUser) != mostUsers {
		t.Errorf("%d users are kept, want %d", len(c.byUser), mostUsers)
	}
}
