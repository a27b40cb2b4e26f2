package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// PostgreSQL is the version installed beside every release of OpenSearch.
const PostgreSQL = "18.6"

// Release is a version of OpenSearch, or of Elasticsearch, that the estate can run.
type Release struct {
	OpenSearch string
	// JVMOptions are what this version needs. $HOME stands for OpenSearchHome.
	JVMOptions []string

	plugin, pluginSHA256 string // empty where no security plugin is to be had

	// Elasticsearch, if set, runs in OpenSearch's place, on the JDK that comes with it.
	Elasticsearch       string
	elasticsearchSHA256 string
}

// releases has the default first.
var releases = []Release{
	{
		OpenSearch: "2.19.1",
		JVMOptions: []string{
			"-Djava.security.manager=allow",
			"-Djava.util.concurrent.ForkJoinPool.common.threadFactory=" +
				"org.opensearch.secure_sm.SecuredForkJoinWorkerThreadFactory",
		},
		plugin:       "2.19.1.0",
		pluginSHA256: "94a04f12ac6033902209fac1e4e512618d45beee604bbf0e42c3ed79c55220cf",
	},
	{
		OpenSearch: "3.5.0",
		JVMOptions: []string{"-javaagent:$HOME/agent/opensearch-agent.jar"},
	},
}

// FindRelease returns the release of an OpenSearch version, where "" is the default.
// A version of Elasticsearch, unless it is "", runs in OpenSearch's place.
func FindRelease(openSearch, elasticsearch string) (Release, error) {
	r, err := findOpenSearch(openSearch)
	if err != nil || elasticsearch == "" {
		return r, err
	}

	sum, ok := elasticsearchSHA256[elasticsearch]
	if !ok {
		known := slices.Sorted(maps.Keys(elasticsearchSHA256))
		return Release{}, fmt.Errorf("the estate has no Elasticsearch %q: choose %s",
			elasticsearch, strings.Join(known, " or "))
	}
	return Release{OpenSearch: r.OpenSearch, Elasticsearch: elasticsearch, elasticsearchSHA256: sum}, nil
}

func findOpenSearch(version string) (Release, error) {
	var known []string
	for _, r := range releases {
		if version == "" || version == r.OpenSearch {
			return r, nil
		}
		known = append(known, r.OpenSearch)
	}
	return Release{}, fmt.Errorf("the estate has no OpenSearch %q: choose %s", version, strings.Join(known, " or "))
}

// elasticsearchSHA256 pins the bare distributions that Elastic publishes for integration tests.
var elasticsearchSHA256 = map[string]string{
	"8.19.21": "215d5f3dbf0609a149f6218a9e47b6ae2df34ebbff3c5754e35f15a5e5393c8a",
	"9.1.0":   "be5c5440bb6344cee4070f8f77a6c3cd72363db494944047cdd93748c4e19111",
}

// Securable reports whether the release has a security plugin.
func (r Release) Securable() bool { return r.plugin != "" }

func (r Release) packages() []string {
	return []string{"opensearch=" + r.OpenSearch, "openjdk=21.0.10", "postgresql=" + PostgreSQL, "maven=3.9.16"}
}
