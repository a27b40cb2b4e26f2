package estate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"picket/internal/core/atomicfile"
	"picket/internal/core/config"
)

const (
	stateFile    = "estate.json"
	stateVersion = 1
)

// state is what an estate remembers between runs.
type state struct {
	Version    int    `json:"version"`
	OpenSearch string `json:"opensearch"`
	// Elasticsearch is the version that runs in OpenSearch's place, if any.
	Elasticsearch string         `json:"elasticsearch,omitzero"`
	Security      bool           `json:"security"`
	Ports         map[string]int `json:"ports"` // by engine
	// LeftPorts are the ports that engines have had to leave, and that picket.yaml may still name.
	LeftPorts map[string]int `json:"left_ports,omitempty"`
	// Seeded is zero until a seeding has finished, and again while one runs.
	Seeded Seeding `json:"seeded,omitzero"`
	// Indexes are the ones that seeding made, and so the only ones it deletes.
	Indexes []string `json:"indexes"`
	// RolesUpgraded is set once no role is as the first release made it.
	RolesUpgraded bool `json:"roles_upgraded,omitzero"`
	// Generated has a digest of what each generated file was last made from.
	Generated map[string]string `json:"generated"`
}

// A Seeding identifies the data that was loaded into the engines.
type Seeding struct {
	Anchor string `json:"anchor"`
	Seed   uint64 `json:"seed"`
	Scale  int    `json:"scale"`
	Digest string `json:"digest"`
	// LogsDigest covers the logs, and Digest all else.
	LogsDigest string `json:"logs_digest,omitzero"`
}

// sourceType is the log store's type in picket.yaml.
func (st *state) sourceType() config.SourceType {
	if st.Elasticsearch != "" {
		return config.Elasticsearch
	}
	return config.OpenSearch
}

func (st *state) openSearchURL() string {
	if st.Security {
		return "https://" + address(st.Ports[OpenSearch])
	}
	return "http://" + address(st.Ports[OpenSearch])
}

// movePort gives an engine a port, and remembers the one that picket.yaml names.
func (st *state) movePort(engine string, port int) {
	if old := st.Ports[engine]; old != 0 && old != port && st.LeftPorts[engine] == 0 {
		st.LeftPorts[engine] = old
	}
	st.Ports[engine] = port
}

func newState() *state {
	return &state{
		Version:   stateVersion,
		Ports:     map[string]int{},
		LeftPorts: map[string]int{},
		Generated: map[string]string{},
	}
}

func (e *Estate) loadState() (*state, error) {
	text, err := os.ReadFile(e.path(stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotSetUp
	}
	if err != nil {
		return nil, err
	}

	st := newState()
	if err := json.Unmarshal(text, st); err != nil {
		return nil, fmt.Errorf("%s is damaged: delete it, and `picket estate up` starts afresh: %w",
			e.path(stateFile), err)
	}
	if st.Version != stateVersion {
		return nil, fmt.Errorf("%s has version %d, and this picket reads version %d: "+
			"upgrade picket, or set PICKET_HOME to another folder", e.path(stateFile), st.Version, stateVersion)
	}
	return st, nil
}

func (e *Estate) saveState(st *state) error {
	text, err := json.MarshalIndent(st, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(e.path(stateFile), append(text, '\n'))
}

// replaceFile writes a file that only its owner can read.
func replaceFile(path string, content []byte) error { return atomicfile.Write(path, content, 0o600) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
