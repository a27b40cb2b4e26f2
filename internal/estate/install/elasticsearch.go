package install

import (
	"context"
	"path/filepath"
)

// ElasticsearchHome is the folder of the Elasticsearch distribution.
func (s Software) ElasticsearchHome() string {
	return filepath.Join(s.prefix, "libexec", "elasticsearch-"+s.Release.Elasticsearch)
}

// Elasticsearch installs the release's Elasticsearch.
func (in Installer) Elasticsearch(ctx context.Context, s Software) error {
	r := s.Release
	return in.unpack(ctx, s, artifact{
		group:   "org.elasticsearch.distribution.integ-test-zip",
		name:    "elasticsearch",
		version: r.Elasticsearch,
		sha256:  r.elasticsearchSHA256,
		title:   "Elasticsearch",
		root:    "elasticsearch-" + r.Elasticsearch,
	}, s.ElasticsearchHome())
}
