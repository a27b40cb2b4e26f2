package config

import (
	"errors"
	"net/url"
	"slices"
	"time"
)

// A SourceType names a kind of back end.
type SourceType string

// The kinds of back end.
const (
	OpenSearch    SourceType = "opensearch"
	Elasticsearch SourceType = "elasticsearch"
	Postgres      SourceType = "postgres"
)

// A Source is one back end.
type Source struct {
	Type SourceType `yaml:"type"`
	URL  string     `yaml:"url"`
	// FallbackURLs are further hosts of the same cluster.
	FallbackURLs []string `yaml:"fallback_urls,omitempty"`
	CAFile       string   `yaml:"ca_file,omitempty"`
	// ServerName is the name that the certificate must have, where that is not the url's.
	ServerName         string `yaml:"server_name,omitempty"`
	InsecureSkipVerify bool   `yaml:"insecure_skip_verify,omitempty"`
	// Proxy replaces HTTPS_PROXY and its relatives.
	Proxy string `yaml:"proxy,omitempty"`
	// AWS, if set, makes every request signed.
	AWS *AWS `yaml:"aws,omitempty"`
	// RawPatterns are the index patterns that the raw toolset lists.
	RawPatterns []string `yaml:"raw_patterns,omitempty"`
	// Timezone is the zone of PostgreSQL's timestamp columns. Empty means the database's own.
	Timezone string `yaml:"timezone,omitempty"`
	// EnforcedBy is "picket" where the back end does not tell the personas apart.
	EnforcedBy string `yaml:"enforced_by,omitempty"`
}

// AWS is the scope of a SigV4 signature.
type AWS struct {
	Region string `yaml:"region"`
	// Service is es, the default, or aoss.
	Service string `yaml:"service,omitempty"`
}

// URLs returns every host's address, in the order to try them.
func (s Source) URLs() []string { return append([]string{s.URL}, s.FallbackURLs...) }

// EnforcedByPicket reports whether the operator accepts that only picket enforces access.
func (s Source) EnforcedByPicket() bool { return s.EnforcedBy == "picket" }

func (s Source) check(problem report) {
	switch s.Type {
	case OpenSearch, Elasticsearch:
		s.checkHTTP(problem)
		if s.Timezone != "" {
			problem("timezone", "timezone is for PostgreSQL: a log store keeps its times in UTC")
		}
	case Postgres:
		if _, err := time.LoadLocation(s.Timezone); err != nil || s.Timezone == "Local" {
			problem("timezone", "timezone must name a zone, such as America/New_York or UTC")
		}
		if s.URL == "" {
			problem("url", "url must look like postgres://db.example/cmdb")
		}
		if s.FallbackURLs != nil || s.ServerName+s.Proxy != "" || s.InsecureSkipVerify || s.AWS != nil {
			problem("type", "PostgreSQL takes its hosts and TLS settings in its url, "+
				"such as postgres://a.example,b.example/cmdb?sslmode=verify-ca")
		}
	default:
		problem("type", "type must be opensearch, elasticsearch or postgres")
	}

	if s.EnforcedBy != "" && !s.EnforcedByPicket() && s.EnforcedBy != "backend" {
		problem("enforced_by", "enforced_by must be backend or picket")
	}
}

func (s Source) checkHTTP(problem report) {
	for _, address := range s.URLs() {
		if err := CheckURL(address); err != nil {
			problem("url", "%v", err)
		}
	}
	if s.Proxy != "" && !isProxyURL(s.Proxy) {
		problem("proxy", "proxy must look like http://proxy.example:3128 or socks5://proxy.example:1080")
	}
	if s.AWS != nil && s.AWS.Region == "" {
		problem("aws", "aws needs a region, such as aws: {region: eu-west-1}")
	}
}

func isProxyURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme)
}

// CheckURL says what is wrong with a log store's address. It never repeats the address, which may hold a password.
func CheckURL(address string) error {
	switch u, err := url.Parse(address); {
	case err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") || u.RawQuery+u.Fragment != "":
		return errors.New("url must look like https://logs.example:9200")
	case u.User != nil:
		return errors.New("url must not hold a login: give each persona its own, under personas")
	}
	return nil
}
