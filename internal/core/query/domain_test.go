package query_test

import (
	"testing"

	"picket/internal/core/query"
)

func TestRegisteredDomain(t *testing.T) {
	for value, want := range map[string]string{
		"a.b.Example.COM.":                        "example.com",
		"www.example.co.uk":                       "example.co.uk",
		"co.uk":                                   "co.uk",
		"x.someone.github.io":                     "someone.github.io",
		"_ldap._tcp.dc.corp.internal":             "corp.internal",
		"a..b.example.com":                        "example.com",
		"[redacted token].example.com":            "example.com",
		"www.Bücher.example":                      "xn--bcher-kva.example",
		"WPAD":                                    "wpad",
		"cdn.example.com:8443":                    "example.com",
		"https://u:p@cdn.example.com:1/a.b?c@d.e": "example.com",
		"www.example.com/login":                   "example.com",
		"someone@mail.example.com":                "example.com",
		"203.0.113.7":                             "203.0.113.7",
		"http://[2001:DB8::1]/":                   "2001:db8::1",
		"7.113.0.203.in-addr.arpa.":               "in-addr.arpa",
		"/index.php":                              "/index.php",
		"Not a name":                              "Not a name",
		`C:\Temp\a.exe`:                           `C:\Temp\a.exe`,
		".":                                       ".",
	} {
		if got := query.RegisteredDomain(value); got != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}
