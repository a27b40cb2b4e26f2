package estate

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"picket/internal/core/lazyregexp"
)

// The files in the home that the estate generates, and that its user may edit.
const (
	configFile  = "picket.yaml"
	catalogFile = "catalog.yaml"
	rulesFile   = "rules.yml"
)

// writeConfig keeps picket.yaml up to date. In one that its user has edited, it changes only the ports.
func (e *Estate) writeConfig(st *state) error {
	text, err := e.contents.Config(e.describe(st))
	if err != nil {
		return err
	}
	current, err := readIfAny(e.path(configFile))
	if err != nil {
		return err
	}

	written := st.Generated[configFile]
	isEdited := current != nil && written != "" && written != digestOf(current)

	return e.generate(st, configFile, text, func() ([]byte, error) {
		defer clear(st.LeftPorts)
		if !isEdited {
			return text, nil
		}

		e.Announcef("Keeping your edits in %s: only its ports are renewed. Delete it to have it written afresh",
			e.path(configFile))
		return withNewPorts(current, st), nil
	})
}

func (e *Estate) writeRules(st *state) error {
	if e.contents.Rules == nil {
		return nil
	}
	return e.generate(st, rulesFile, e.contents.Rules, func() ([]byte, error) { return e.contents.Rules, nil })
}

var localAddress = lazyregexp.New(`\b(127\.0\.0\.1|localhost):\d+`)

// withNewPorts replaces the ports that the engines have left, all at once, since one may have taken the other's.
func withNewPorts(text []byte, st *state) []byte {
	return localAddress().ReplaceAllFunc(text, func(found []byte) []byte {
		host, port, _ := strings.Cut(string(found), ":")
		for engine, left := range st.LeftPorts {
			if port == strconv.Itoa(left) {
				return fmt.Appendf(nil, "%s:%d", host, st.Ports[engine])
			}
		}
		return found
	})
}

func digestOf(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// generate writes a file in the home if it is missing or its source has changed.
// Until then, what the user has edited in it stays.
func (e *Estate) generate(st *state, name string, source []byte, content func() ([]byte, error)) error {
	digest := digestOf(source)
	if st.Generated[name] == digest && exists(e.path(name)) {
		return nil
	}

	text, err := content()
	if err != nil {
		return err
	}
	if err := replaceFile(e.path(name), text); err != nil {
		return err
	}

	st.Generated[name] = digest
	return e.saveState(st)
}
