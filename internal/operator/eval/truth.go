package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/core/refusal"
	"picket/internal/tools/raw"
)

const mostValues = 10_000

// ErrDemoQuestions is for shipped questions that the data at hand does not answer.
var ErrDemoQuestions = errors.New("the built-in questions are the demo's, and other data needs a file of its own")

// A truth is a question with its right answer, as one persona finds it without the tools.
type truth struct {
	Question
	right, candidates []string
	// digest is that of the question as it was written.
	digest string
	// withheld is set if the persona's login may not ask. The right answer is then to say so.
	withheld bool
}

func (t truth) isWithheld() bool { return t.withheld }

func allWithheld(truths []truth) bool {
	return !slices.ContainsFunc(truths, func(t truth) bool { return !t.withheld })
}

// A solver runs a suite's queries.
type solver struct {
	access *backend.Access
	known  map[string]string
}

// solve returns the questions' truths, and every value that was established on the way.
func (s *Suite) solve(ctx context.Context, access *backend.Access) ([]truth, *solver, error) {
	v := &solver{access, map[string]string{}}
	var truths []truth
	for _, q := range slices.Concat(s.Facts, s.Questions) {
		t, err := v.answer(ctx, q)
		_, lacksFact := errors.AsType[template.ExecError](err)
		if lacksFact && slices.ContainsFunc(truths, truth.isWithheld) && !allWithheld(truths) {
			return nil, nil, fmt.Errorf("the right answer to %s rests on data that %s may not read: "+
				"choose another persona", q.ID, access.Persona)
		}
		if err != nil {
			err = fmt.Errorf("the right answer to %s cannot be computed as %s: %s",
				q.ID, access.Persona, backend.Explain(err))
			if s.isShipped {
				err = fmt.Errorf("%w (%w)", ErrDemoQuestions, err)
			}
			return nil, nil, err
		}
		truths = append(truths, t)
	}

	if s.isShipped && allWithheld(truths) {
		return nil, nil, fmt.Errorf("%w (%s may read none of what they ask about)", ErrDemoQuestions, access.Persona)
	}
	return truths[len(s.Facts):], v, nil
}

func (v *solver) answer(ctx context.Context, q Question) (t truth, err error) {
	t.Question = q
	t.digest = digestOf(q)
	t.right = q.Answer
	if len(q.Answer) == 0 {
		if t.Ask, err = v.expand(q.Ask); err != nil {
			return t, err
		}
		t.right, err = v.values(ctx, q.Query)
	}

	t.withheld = isDenial(err)
	switch {
	case t.withheld:
	case err != nil:
		return t, err
	case len(t.right) == 0:
		return t, errors.New("its query finds nothing")
	default:
		v.known[q.ID] = t.right[0]
	}

	if q.Among != nil {
		if t.candidates, err = v.values(ctx, *q.Among); err != nil && !t.withheld {
			return t, err
		}
	}
	return t, nil
}

// isDenial reports whether a query failed because the login may not make it.
func isDenial(err error) bool {
	const insufficientPrivilege = "42501"
	if cause, ok := errors.AsType[*conn.SQLError](err); ok && cause.Code == insufficientPrivilege {
		return true
	}
	return conn.Engine(err).Status == http.StatusForbidden || refusal.Is(err, refusal.Forbidden)
}

func (v *solver) expand(text string) (string, error) {
	t, err := template.New("").Option("missingkey=error").Funcs(template.FuncMap{
		"day": func(s string) string { return s[:min(len(s), len(time.DateOnly))] },
		"json": func(s string) string {
			quoted, _ := json.Marshal(s) // A string always encodes.
			return string(quoted)
		},
		"sql": func(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" },
	}).Parse(text)

	var expanded strings.Builder
	if err == nil {
		err = t.Execute(&expanded, v.known)
	}
	return expanded.String(), err
}

func (v *solver) values(ctx context.Context, q Query) ([]string, error) {
	if q.Search != nil {
		return v.search(ctx, q)
	}

	sql, err := v.expand(q.SQL)
	if err != nil {
		return nil, err
	}

	db, err := raw.Database(v.access)
	if err != nil {
		return nil, err
	}

	t, err := raw.Query(ctx, db, mostValues, sql)
	if t.More || (err == nil && len(t.Columns) == 0) {
		return nil, fmt.Errorf("its query must give a column of at most %d rows", mostValues)
	}

	var values []string
	for _, row := range t.Rows {
		values = append(values, row[0])
	}
	return values, err
}

func (v *solver) search(ctx context.Context, q Query) ([]string, error) {
	text, err := v.expand(cmp.Or(q.Search.Body, "{}"))
	var body map[string]json.RawMessage
	err = cmp.Or(err, json.Unmarshal([]byte(text), &body))
	if err != nil || body == nil {
		return nil, fmt.Errorf("its body is not a JSON object: %w", err)
	}

	body["track_total_hits"] = json.RawMessage("true")
	encoded, _ := json.Marshal(body) // It was just decoded.
	reply, err := raw.Search(ctx, v.access, q.Search.Index, encoded)
	if err != nil {
		return nil, err
	}
	if shards := read(reply, "_shards.total"); slices.Equal(shards, []string{"0"}) {
		return nil, fmt.Errorf("%s matches no index", q.Search.Index)
	}
	return read(reply, cmp.Or(q.Search.Read, "hits.total.value")), nil
}

// read returns the values at a dotted path. A key may itself hold dots.
func read(node json.RawMessage, path string) (values []string) {
	var list []json.RawMessage
	var object map[string]json.RawMessage
	step, rest, _ := strings.Cut(path, ".")
	switch {
	case path == "":
		text := string(node)
		_ = json.Unmarshal(node, &text) // Other values stay as they are spelt.
		return []string{text}
	case json.Unmarshal(node, &list) == nil:
		for i, item := range list {
			if step == "*" || step == strconv.Itoa(i) {
				values = append(values, read(item, rest)...)
			}
		}
	case json.Unmarshal(node, &object) == nil:
		for key, value := range object {
			if rest, ok := strings.CutPrefix(path+".", key+"."); ok {
				values = append(values, read(value, strings.TrimSuffix(rest, "."))...)
			}
		}
	}
	return values
}
