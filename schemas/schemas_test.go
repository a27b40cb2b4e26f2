// Package schemas keeps the JSON Schemas for editors in step with what picket reads.
package schemas

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/yamlfile"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func read(t *testing.T, path string) []byte {
	text, err := os.ReadFile(path)
	Must(t, err)
	return text
}

func load(t *testing.T, name string) (s *jsonschema.Schema) {
	Must(t, json.Unmarshal(read(t, name+".schema.json"), &s))
	return s
}

func TestSchemasHaveEveryKeyAndNoOther(t *testing.T) {
	sameKeys(t, "picket.yaml", load(t, "picket"), reflect.TypeFor[config.Config]())
	properties := load(t, "catalog").Properties
	sameKeys(t, "datasets", properties["datasets"], reflect.TypeFor[map[string]catalog.DatasetSpec]())
	sameKeys(t, "roles", properties["roles"], reflect.TypeFor[catalog.Roles]())
}

func sameKeys(t *testing.T, path string, s *jsonschema.Schema, of reflect.Type) {
	switch of.Kind() {
	case reflect.Pointer:
		sameKeys(t, path, s, of.Elem())
	case reflect.Map:
		sameKeys(t, path+".*", s.AdditionalProperties, of.Elem())
	case reflect.Slice:
		sameKeys(t, path+"[]", s.Items, of.Elem())
	case reflect.Struct:
		var keys []string
		for _, f := range reflect.VisibleFields(of) {
			if key, _, _ := strings.Cut(f.Tag.Get("yaml"), ","); key != "" && key != "-" {
				keys = append(keys, key)
				if s.Properties[key] != nil {
					sameKeys(t, path+"."+key, s.Properties[key], f.Type)
				}
			}
		}
		Equal(t, path, slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(slices.Values(keys)))
	default:
	}
}

func validate(t *testing.T, name string, text []byte) error {
	resolved, err := load(t, name).Resolve(nil)
	Must(t, err)
	var document yaml.Node
	var value any
	Must(t, yaml.Load(text, &document))
	Must(t, json.Unmarshal(yamlfile.JSON(document.Content[0]), &value))
	return resolved.Validate(value)
}

func TestTheDemosFilesAndTheManualsAreValid(t *testing.T) {
	home, example := estatetest.Shared(t).Home(), regexp.MustCompile("(?s)```yaml\n(.*?)```")
	for name, pages := range map[string][]string{"picket": {"configuration", "deployment"}, "catalog": {"catalog"}} {
		demo := read(t, home+"/"+name+".yaml")
		Must(t, validate(t, name, demo))
		if validate(t, name, append(demo, "\nmisspelt: 1\n"...)) == nil {
			t.Errorf("%s: an unknown key passes", name)
		}
		for _, page := range pages {
			Must(t, validate(t, name, example.FindSubmatch(read(t, "../docs/"+page+".md"))[1]))
		}
	}
}
