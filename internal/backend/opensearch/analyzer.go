package opensearch

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
)

// A mapping calls an index's own default analyzer just what it calls the standard one, and only the settings tell
// them apart. A login that may not read those can still have the index split a text, which stores nothing.

// trialTokens are what the standard analyzer makes of trialText, in order. Another tokenizer, and any
// filter that stems, folds, splits, joins, bounds the length or drops the usual stop words, makes something else.
var (
	trialText = `The Users' logins FAILED and a <b>café</b> is running C:\Windows\lsass.exe on svc_backup-01 from 10.0.0.1:443, ` +
		`eve@example.com's PowerShell2 und der les 日本 Пароли the ` + strings.Repeat("x", longestToken)
	trialTokens = strings.Fields(`the users logins failed and a b café b is running c windows lsass.exe on svc_backup 01 ` +
		`from 10.0.0.1 443 eve example.com's powershell2 und der les 日 本 пароли the ` + strings.Repeat("x", longestToken))
)

// trialsAtOnce is how many indexes are tried at a time, and how many are tried without asking whether they matter.
const trialsAtOnce = 4

// A trial is of one index, through one of its text fields.
type trial struct {
	index string
	field indexed
}

func (t trial) key() string { return t.index + " " + t.field.words.name }

// tryAnalyzers notes the indexes on whose words some tests would rely,
// and whose unseen analyzer is not shown to be standard.
func (p *plan) tryAnalyzers(ctx context.Context, tests query.And) error {
	// The next call may find another index under the same name.
	type key struct{ *Client }
	tried := memoOfCall[bool](ctx, key{p.Client})

	var untried []trial
	for _, t := range p.trialsFor(tests) {
		if standard, known := tried.get(t.key()); !known {
			untried = append(untried, t)
		} else {
			p.noteTrial(t, standard)
		}
	}

	if len(untried) > trialsAtOnce {
		filled, err := p.indexesMatching(ctx, p.inWindow())
		if err != nil {
			return err
		}
		untried = slices.DeleteFunc(untried, func(t trial) bool { return !slices.Contains(filled, t.index) })
	}

	standard := make([]bool, len(untried))
	var group errgroup.Group
	group.SetLimit(trialsAtOnce)
	for i, t := range untried {
		group.Go(func() (err error) {
			standard[i], err = p.splitsAsStandard(ctx, t)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	for i, t := range untried {
		tried.put(t.key(), standard[i])
		p.noteTrial(t, standard[i])
	}
	return nil
}

func (p *plan) noteTrial(t trial, standard bool) {
	if standard {
		p.assume("The index has no stop words or synonyms of its own. Your login may not see its settings.")
	} else {
		p.oddlySplit = append(p.oddlySplit, t.index)
	}
}

// trialsFor returns at most one for each index.
func (p *plan) trialsFor(tests query.And) []trial {
	byIndex := map[string]trial{}
	for t := range query.Tests(tests) {
		for _, v := range p.variants(t.Field) {
			if !v.words.presumed || !v.reliesOnWords(t.Predicate) {
				continue
			}
			for _, index := range v.indexes {
				// A trial shows nothing of a nested field.
				if chosen, has := byIndex[index]; !has || chosen.field.nestedIn != "" {
					byIndex[index] = trial{index, v.indexed}
				}
			}
		}
	}
	return slices.Collect(maps.Values(byIndex))
}

// reliesOnWords reports whether narrowString would ask for the field's tokens.
func (h indexed) reliesOnWords(p query.Predicate) bool {
	whole, hasWhole := h.whole()
	_, isExists := p.(query.Exists)
	return !isExists && (!hasWhole || prefersWords(p) || mayPassWhenLonger(p, whole.ignoreAbove))
}

// splitsAsStandard is false too if the engine will not say.
func (p *plan) splitsAsStandard(ctx context.Context, t trial) (bool, error) {
	name := t.field.words.name
	req := wire.TermVectorsRequest{Doc: map[string]string{t.field.source: trialText}, Fields: []string{name}}
	if strings.HasPrefix(t.index, ".ds-") { // A data stream takes no event without a time.
		req.Doc[p.Dataset.Time.Name] = "2000-01-01T00:00:00Z"
	}

	var reply wire.TermVectors
	path := "/" + wire.Escape(t.index) + "/_termvectors?routing=0&field_statistics=false&offsets=false"
	err := p.http.JSON(ctx, http.MethodPost, path, req, &reply)
	if status := conn.Engine(err).Status; status != 0 && status != http.StatusTooManyRequests {
		return false, nil
	}
	return slices.Equal(reply.Tokens(name), trialTokens), err
}

// asTried withdraws the trust in a variant's words if one of its indexes has failed the trial.
func (p *plan) asTried(v variant) variant {
	isOdd := func(index string) bool { return slices.Contains(p.oddlySplit, index) }
	if v.words.presumed && slices.ContainsFunc(v.indexes, isOdd) {
		v.words.standard = false
	}
	return v
}

// rewritten matches the values in which a presumed analyzer may have dropped or replaced one of some pieces,
// as a list of stop words or synonyms does that no trial could guess.
// The standard analyzer finds only the piece itself.
func (w words) rewritten(pieces ...string) wire.Clause {
	const mostPieces = 10
	if !w.presumed || len(pieces) > mostPieces {
		return wire.Nothing
	}

	var either []wire.Clause
	for _, piece := range pieces {
		either = append(either, wire.Analyzed(w.name, piece))
	}
	return wire.AnyOf(either...)
}

// keepsEach fails for a value from which a presumed analyzer has dropped a word of a phrase.
// The phrase would pass over that.
func (w words) keepsEach(phrase string) wire.Clause {
	if !w.presumed {
		return wire.Everything
	}

	var all []wire.Clause
	for word := range strings.FieldsSeq(phrase) {
		if strings.ContainsFunc(word, staysInToken) {
			all = append(all, wire.Phrase(w.name, word))
		}
	}
	return wire.AllOf(all...)
}
