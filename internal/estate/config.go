package estate

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // the template
	"fmt"
	"text/template"
)

const configFile = "picket.yaml"

//go:embed demo/picket.yaml.tmpl
var configTemplate string

func (e *Estate) writeConfig(st *state) error {
	t := template.Must(template.New(configFile).Funcs(template.FuncMap{"passwordFile": passwordFile}).Parse(configTemplate))
	var text bytes.Buffer
	err := t.Execute(&text, struct {
		Type, OpenSearchURL, PostgresURL string
		Security                         bool
		RawPatterns, Personas            []string
	}{
		st.sourceType(), st.openSearchURL(), st.postgresURL(database).String(), st.Security,
		seededPatterns, personas,
	})
	if err != nil {
		return err
	}
	return e.generate(st, configFile, text.Bytes(), func() ([]byte, error) { return text.Bytes(), nil })
}

// generate writes a file in the home if it is missing or its source has changed.
// Until then, what the user has edited in it stays.
func (e *Estate) generate(st *state, name string, source []byte, content func() ([]byte, error)) error {
	digest := fmt.Sprintf("%x", sha256.Sum256(source))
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
