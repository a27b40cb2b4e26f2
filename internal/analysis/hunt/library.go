package hunt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"picket/internal/analysis"
	"picket/internal/analysis/sigma"
	"picket/internal/core/refusal"
	"picket/internal/core/watched"
)

// A Library is the operator's rules. It loads them when they are first needed, and again when they have changed.
// It is safe for concurrent use.
type Library struct {
	// Paths name files, folders and archives.
	Paths []string
	// Rest is how long changed files must stay as they are before they are taken to be whole.
	Rest     time.Duration
	Observer Observer

	mu   sync.Mutex
	file *watched.File[*sigma.Set]
	// last is the last good set, and stale is set while the files hold a change that was rejected.
	last  atomic.Pointer[sigma.Set]
	stale atomic.Bool
}

// Load reads rules. Finding none is an error, since a hunt without any would look like a clean one.
func Load(ctx context.Context, paths []string) (*sigma.Set, error) {
	set, err := sigma.Load(ctx, paths)
	switch {
	case err != nil:
		return nil, err
	case len(set.Rules) > 0:
		return set, nil
	case len(set.Problems) > 0:
		return nil, fmt.Errorf("no Sigma rule could be loaded: %s", set.Problems[0])
	}
	return nil, fmt.Errorf("there is no Sigma rule in %s: name a .yml file, or a folder or archive of them",
		strings.Join(paths, ", "))
}

// current returns the rules as of now, and tells the reader if they are not what the files hold.
func (l *Library) current(reader *analysis.Reader) (*sigma.Set, error) {
	file, err := l.open()
	if err != nil {
		return nil, refusal.New(refusal.Unavailable,
			"The Sigma rules cannot be loaded, so none was run. This is not an empty result. "+
				"Tell picket's operator.").Because(err)
	}

	set := file.Current()
	if l.stale.Load() {
		reader.Note("The Sigma rules were changed in a way that cannot be loaded, " +
			"so the last good ones were used. Tell picket's operator.")
	}
	return set, nil
}

func (l *Library) open() (*watched.File[*sigma.Set], error) {
	l.mu.Lock()
	defer l.mu.Unlock()

	if l.file == nil {
		file, err := watched.LoadAtRest(l.Rest, l.load, l.Paths...)
		if err != nil {
			return nil, err
		}
		l.file = file
	}
	return l.file, nil
}

// load serves every caller, so no one's deadline ends it.
func (l *Library) load() (*sigma.Set, error) {
	set, err := Load(context.Background(), l.Paths)
	if last := l.last.Load(); err == nil && last != nil {
		err = newlyBroken(last, set)
	}

	l.stale.Store(err != nil)
	if err == nil {
		l.last.Store(set)
	}
	return set, err
}

// newlyBroken returns an error if a file whose rules were all loaded can no longer be read.
func newlyBroken(last, next *sigma.Set) error {
	for _, problem := range next.Problems {
		hadRules := slices.ContainsFunc(last.Rules, func(r *sigma.Rule) bool { return r.File == problem.File })
		hadProblem := slices.ContainsFunc(last.Problems, func(p *sigma.Problem) bool { return p.File == problem.File })
		if problem.Reason == sigma.Malformed && hadRules && !hadProblem {
			return errors.New(problem.String())
		}
	}
	return nil
}
