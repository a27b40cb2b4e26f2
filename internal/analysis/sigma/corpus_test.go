package sigma

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"picket/internal/core/query/querytest"
)

func publicRules(t testing.TB) string {
	corpus := os.Getenv("PICKET_CORPUS")
	if corpus == "" {
		t.Skip("PICKET_CORPUS is not set")
	}
	return filepath.Join(corpus, "sigma/rules.tar.gz")
}

func TestPublicRulesCompile(t *testing.T) {
	set, err := Load(t.Context(), []string{publicRules(t)})
	if err != nil {
		t.Fatal(err)
	}

	problems := set.Problems
	for _, r := range set.Rules {
		if problem := r.Check(); problem != nil {
			problems = append(problems, problem)
		}
	}

	all := len(set.Rules) + len(set.Problems)
	t.Logf("%d of %d rules cannot be used", len(problems), all)
	if all < 3000 || len(problems)*100 > all {
		t.Error("at least 99% must compile")
	}
	for _, problem := range problems {
		if problem.Reason != Placeholder {
			t.Error(problem)
		}
	}
}

func TestSkimmingPublicRulesIsParsingThem(t *testing.T) {
	skimmed := 0
	f := finder{found: func(name, text string) error {
		var quick, full file
		if quick.skim(text) {
			skimmed++
			full.parse(text)
			if diff := cmp.Diff(full.rules, quick.rules, cmpopts.IgnoreUnexported(Rule{})); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
		return nil
	}}
	if err := f.find(publicRules(t)); err != nil {
		t.Fatal(err)
	}

	t.Logf("%d of %d files were skimmed", skimmed, f.files)
	if int64(skimmed) < f.files*9/10 {
		t.Error("too few")
	}
}

func BenchmarkLoad(b *testing.B) {
	paths := map[string]string{"archive": publicRules(b), "folder": b.TempDir()}
	unpack := finder{found: func(name, text string) error {
		return os.WriteFile(filepath.Join(paths["folder"], filepath.Base(name)), []byte(text), 0o600)
	}}
	if err := unpack.find(paths["archive"]); err != nil {
		b.Fatal(err)
	}

	for name, path := range paths {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Load(b.Context(), []string{path}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkLoadAndCompileForWindows(b *testing.B) {
	target := mappedTarget(querytest.Logs(b, windowsFields))
	for b.Loop() {
		set, err := Load(b.Context(), []string{publicRules(b)})
		if err != nil {
			b.Fatal(err)
		}
		target.CompileAll(set.Rules)
	}
}
