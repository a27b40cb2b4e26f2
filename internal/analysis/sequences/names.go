package sequences

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// names ties together the spellings of each account or host in one field. Windows logs a failure
// as its name was typed, and the success as the directory has it. Its zero value ties none.
type names struct {
	// usual gives the spelling that stands for another, and spellings all that a usual one stands for.
	usual     map[string]string
	spellings map[query.Value][]query.Value
}

// HoldsNames reports whether the spellings of one name in a field are one key.
// They are not if it is masked: the caller is not to learn that two pseudonyms are one account.
func HoldsNames(p catalog.Path) bool {
	return p.Kind == catalog.Keyword && !p.Masked && (p.Entity == catalog.User || p.Entity == catalog.Host)
}

// learnNames ties the spellings of the names that a field has in events of both kinds.
func (s *search) learnNames(ctx context.Context, p catalog.Path) (names, error) {
	thens, err := s.spellingsIn(ctx, s.Then, p)
	var firsts []spelling
	if err == nil {
		firsts, err = s.spellingsIn(ctx, s.First, p)
	}
	if refusal.Is(err, refusal.OverLimit) {
		apart := fmt.Sprintf("Values of %s that differ in letter case or domain were kept apart", p)
		return names{}, s.reader.Tolerate(apart, err)
	}
	if err != nil {
		return names{}, err
	}

	tied, isAmbiguous := tie(slices.Concat(namedIn(firsts, thens), namedIn(thens, firsts)))
	if isAmbiguous {
		s.reader.Note(fmt.Sprintf("A name in %s occurs in several domains, and also without one that tells which. "+
			"Those events are a key of their own. Keep to one domain with filters to join them.", p))
	}
	return tied, nil
}

// A spelling is a value as it was logged.
type spelling struct {
	text string
	fullName
}

// A fullName is in one letter case. Its domain may be short, or missing.
type fullName struct{ name, domain string }

// spellingsIn returns a field's values, the most frequent first.
func (s *search) spellingsIn(ctx context.Context, scope query.Scope, p catalog.Path) ([]spelling, error) {
	grouped, err := s.reader.Groups(ctx, query.Groups{Scope: scope, Keys: []catalog.Path{p}})
	slices.SortFunc(grouped.Groups, func(a, b query.Group) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(query.Spell(a.Key[0]), query.Spell(b.Key[0])))
	})

	split := splitAccount
	if p.Entity == catalog.Host {
		split = query.SplitHost
	}

	var all []spelling
	for _, g := range grouped.Groups {
		text := query.Spell(g.Key[0])
		name, domain := split(text)
		all = append(all, spelling{text, fullName{name, domain}})
	}
	return all, err
}

// namedIn returns those of some spellings whose name is among others.
func namedIn(others, some []spelling) []spelling {
	isNamed := map[string]bool{}
	for _, other := range others {
		isNamed[other.name] = true
	}
	return slices.DeleteFunc(slices.Clone(some), func(s spelling) bool { return !isNamed[s.name] })
}

// tie lets the first spelling of each name stand for the others. It reports whether one could be of several names.
func tie(all []spelling) (tied names, isAmbiguous bool) {
	longer := map[fullName]map[fullName]bool{}
	for _, s := range all {
		for n := s.fullName; n.domain != ""; n = n.shorter() {
			if longer[n.shorter()] == nil {
				longer[n.shorter()] = map[fullName]bool{}
			}
			longer[n.shorter()][n] = true
		}
	}

	tied = names{usual: map[string]string{}, spellings: map[query.Value][]query.Value{}}
	firsts := map[fullName]string{}
	for _, s := range all {
		if _, isTied := tied.usual[s.text]; isTied {
			continue
		}

		meant := s.fullName
		for len(longer[meant]) == 1 {
			meant = slices.Collect(maps.Keys(longer[meant]))[0]
		}
		isAmbiguous = isAmbiguous || len(longer[meant]) > 1

		usual := cmp.Or(firsts[meant], s.text)
		firsts[meant] = usual
		tied.usual[s.text] = usual
		tied.spellings[usual] = append(tied.spellings[usual], s.text)
	}
	return tied, isAmbiguous
}

// shorter leaves corp of the domain corp.example, and nothing of corp.
func (n fullName) shorter() fullName {
	label, _, isDotted := strings.Cut(n.domain, ".")
	if !isDotted {
		label = ""
	}
	return fullName{n.name, label}
}

// splitAccount reads CORP\name, name@corp.example and a bare name, in any letter case.
func splitAccount(account string) (name, domain string) {
	account = query.Fold(account)
	if domain, name, ok := strings.Cut(account, `\`); ok && name != "" {
		return name, domain
	}
	if name, domain, ok := strings.Cut(account, "@"); ok && name != "" {
		return name, domain
	}
	return account, ""
}

// plain returns the spelling that stands for a value.
func (n names) plain(v query.Value) query.Value {
	if text, isText := v.(string); isText && n.usual[text] != "" {
		return n.usual[text]
	}
	return v
}

// all returns every spelling that some plain values stand for.
func (n names) all(plain ...query.Value) []query.Value {
	var all []query.Value
	for _, v := range plain {
		if spellings := n.spellings[v]; spellings != nil {
			all = append(all, spellings...)
		} else {
			all = append(all, v)
		}
	}
	return all
}
