package synth

import (
	"net/netip"
	"time"
)

// Event is one log document, in the shape of the Elastic Common Schema.
type Event struct {
	Time        time.Time    `json:"@timestamp"`
	Message     string       `json:"message"`
	Event       eventDetails `json:"event,omitzero"`
	Host        host         `json:"host"`
	Service     service      `json:"service,omitzero"`
	User        user         `json:"user,omitzero"`
	Source      endpoint     `json:"source,omitzero"`
	Destination endpoint     `json:"destination,omitzero"`
	Process     process      `json:"process,omitzero"`
	File        file         `json:"file,omitzero"`
	DNS         lookup       `json:"dns,omitzero"`
	HTTP        httpMessage  `json:"http,omitzero"`
	URL         location     `json:"url,omitzero"`
	UserAgent   userAgent    `json:"user_agent,omitzero"`
	Log         logLine      `json:"log,omitzero"`
	Labels      labels       `json:"labels,omitzero"`
	Trace       trace        `json:"trace,omitzero"`
}

type eventDetails struct {
	Action   string        `json:"action,omitzero"`
	Category string        `json:"category,omitzero"`
	Outcome  string        `json:"outcome,omitzero"`
	Reason   string        `json:"reason,omitzero"`
	Duration time.Duration `json:"duration,omitzero"`
}

type host struct {
	Name string     `json:"name"`
	IP   netip.Addr `json:"ip,omitzero"`
}

type service struct {
	Name        string `json:"name"`
	Environment string `json:"environment,omitzero"`
}

type user struct {
	Name  string `json:"name"`
	Email string `json:"email,omitzero"`
}

type endpoint struct {
	IP     netip.Addr `json:"ip,omitzero"`
	Port   int        `json:"port,omitzero"`
	Domain string     `json:"domain,omitzero"`
	Bytes  int        `json:"bytes,omitzero"`
	Geo    geo        `json:"geo,omitzero"`
}

type geo struct {
	Country string `json:"country_iso_code"`
}

type process struct {
	Name        string `json:"name"`
	PID         int    `json:"pid"`
	CommandLine string `json:"command_line,omitzero"`
	Parent      parent `json:"parent,omitzero"`
	Hash        hash   `json:"hash,omitzero"`
}

type parent struct {
	Name string `json:"name"`
	PID  int    `json:"pid"`
}

type lookup struct {
	Question named `json:"question"`
}

type file struct {
	Path string `json:"path"`
	Hash hash   `json:"hash"`
}

type hash struct {
	SHA256 string `json:"sha256"`
}

type named struct {
	Name string `json:"name"`
}

type httpMessage struct {
	Version string `json:"version"`
	Request struct {
		Method string `json:"method"`
	} `json:"request"`
	Response struct {
		StatusCode int `json:"status_code"`
		Bytes      int `json:"bytes"`
	} `json:"response"`
}

type location struct {
	Domain string `json:"domain"`
	Path   string `json:"path"`
}

type userAgent struct {
	Original string `json:"original"`
}

type logLine struct {
	Level  string `json:"level"`
	Syslog struct {
		Facility named `json:"facility"`
		Severity struct {
			Code int `json:"code"`
		} `json:"severity"`
	} `json:"syslog"`
}

type labels struct {
	APIToken string `json:"api_token"`
}

type trace struct {
	ID string `json:"id"`
}
