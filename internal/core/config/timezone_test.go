package config

import "testing"

func TestOnlyPostgresTakesAZoneAndOnlyARealOne(t *testing.T) {
	for _, test := range []struct {
		source Source
		valid  bool
	}{
		{Source{Type: Postgres, URL: "postgres://db/cmdb", Timezone: "America/New_York"}, true},
		{Source{Type: Postgres, URL: "postgres://db/cmdb", Timezone: "+05:00"}, false},
		{Source{Type: Postgres, URL: "postgres://db/cmdb", Timezone: "Local"}, false},
		{Source{Type: OpenSearch, URL: "https://logs.example", Timezone: "UTC"}, false},
	} {
		valid := true
		test.source.check(func(key, _ string, _ ...any) { valid = valid && key != "timezone" })
		if valid != test.valid {
			t.Errorf("%+v: valid is %v", test.source, valid)
		}
	}
}
