package merge

import "testing"

func TestAddRules(t *testing.T) {
	for config, want := range map[string]string{
		"# Mine.\nversion: 1\n":         "# Mine.\nversion: 1\nsigma:\n  rules:\n  - /a\n  - '/b: c'\n",
		"sigma: {rules: [own, /a]} # x": "sigma: {rules: [own, /a, '/b: c']} # x\n",
	} {
		got, err := AddRules([]byte(config), []string{"/a", "/b: c"})
		if string(got) != want || err != nil {
			t.Errorf("%q became %q, %v", config, got, err)
		}
	}
}
