package estate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/estate/install"
)

const elasticsearchSettings = `cluster.name: picket-estate
node.name: node
discovery.type: single-node
network.host: 127.0.0.1
http.port: %d
transport.port: %s
path.data: %q
path.logs: %q
cluster.routing.allocation.disk.threshold_enabled: false
indices.breaker.total.use_real_memory: false
action.destructive_requires_name: false
xpack.security.enabled: true
`

const elasticsearchJVMOptions = `-Xms512m
-Xmx512m
-XX:+UseSerialGC
-XX:-UsePerfData
-XX:+ExitOnOutOfMemoryError
-Djava.io.tmpdir=%s
`

// elasticsearchArguments run the distribution's launcher, since the server reads its settings from that alone.
func elasticsearchArguments(software install.Software, config, tmp string) []string {
	home := software.ElasticsearchHome()
	classPath := filepath.Join(home, "lib", "*") + ":" + filepath.Join(home, "lib", "cli-launcher", "*")
	return []string{
		"-Xmx64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Djava.io.tmpdir=" + tmp,
		"-Dcli.name=server", "-Dcli.libs=lib/tools/server-cli",
		"-Des.distribution.type=zip", "-Des.path.home=" + home, "-Des.path.conf=" + config,
		"-cp", classPath, "org.elasticsearch.launcher.CliToolLauncher",
	}
}

// configureElasticsearch keeps logins and roles in files: the security index
// needs a module that the distribution lacks.
func (e *Estate) configureElasticsearch(dir string, settings openSearchSettings) error {
	logging, err := openSearchTemplates.ReadFile("opensearch/log4j2.properties")
	if err != nil {
		return err
	}
	roles, err := elasticsearchRoles(e.contents.Roles)
	if err != nil {
		return err
	}

	var users, usersRoles strings.Builder
	for _, login := range e.logins() {
		hash, err := e.passwordHash(login)
		if err != nil {
			return err
		}
		role := login
		if login == Admin {
			role = "superuser"
		}
		fmt.Fprintf(&users, "%s:%s\n", login, hash)
		fmt.Fprintf(&usersRoles, "%s:%s\n", role, login)
	}

	node := fmt.Sprintf(elasticsearchSettings, settings.Port, transportPorts, settings.Data, settings.Logs)
	files := map[string]string{
		"elasticsearch.yml": node,
		"jvm.options":       fmt.Sprintf(elasticsearchJVMOptions, settings.Logs),
		"log4j2.properties": string(logging),
		"roles.yml":         string(roles),
		"users":             users.String(),
		"users_roles":       usersRoles.String(),
	}
	err = os.Mkdir(dir, 0o700)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return err
}

// elasticsearchRoles writes roles.yml. The free licence cannot hide fields, so only picket does.
// Since tests cannot make roles, each role also grants each privilege alone, by an index's name.
func elasticsearchRoles(roles map[string]Role) ([]byte, error) {
	type grant struct {
		Names      []string `yaml:"names"`
		Privileges []string `yaml:"privileges"`
	}
	type role struct {
		Indices []grant `yaml:"indices"`
	}

	byPersona := map[string]role{}
	for persona, r := range roles {
		var patterns []string
		for _, permission := range r.Indexes {
			patterns = append(patterns, permission.Patterns...)
		}
		byPersona[persona] = role{Indices: []grant{
			{Names: patterns, Privileges: []string{"read", "view_index_metadata"}},
			{Names: []string{"*-mayread*"}, Privileges: []string{"read"}},
			{Names: []string{"*-mayview*"}, Privileges: []string{"view_index_metadata"}},
		}}
	}

	var doc yaml.Node
	if err := doc.Encode(byPersona); err != nil {
		return nil, err
	}
	return yaml.Dump(&doc, yaml.WithIndent(2), yaml.WithLineWidth(-1))
}
