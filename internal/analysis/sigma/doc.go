// Package sigma reads Sigma 2.1 rules, and compiles them to the query tree.
//
// There are three steps:
//
//	set, err := sigma.Load(ctx, paths)              // once; the same for every caller
//	target, err := sigma.Survey(ctx, reader, scope) // for one dataset of one view, in one window
//	compiled := target.Compile(rule)                // or CompileAll, on every core
//
// [Load] reads little more than each rule's heading. A detection is parsed when a target first holds its
// log source, and a regular expression is compiled when a value first has the text that it requires.
// So Set.Problems has only what loading found; [Rule.Check] finds the rest.
//
// [Survey] asks the back end which of the catalog's log sources have events in the window, and which fields
// the indexes have. Its few queries are what lets a rule be exact about a field that the catalog lacks:
//
//   - If the indexes lack it too, and the dataset keeps all that was logged, no event has had the field.
//     Its tests fail, and the rule runs.
//   - If it is withheld or masked, or the indexes have it and the catalog does not, the rule cannot run.
//   - If the dataset may never have kept it, as with most fields on Security's 4688, there is no mapping.
//     The rule cannot run, though its Parts still find the events that match whatever that field held, and
//     all the matches in its other sources. Report those, as incomplete ([Compiled.RunsInPart]).
//
// A [Compiled] rule has an [Outcome], and a [Part] for each log source that applies. scope.And(compiled.Node())
// is an ordinary scope, and exact. To run many rules, read each source's events once, by Part.Source.Selects
// and with the fields of query.Tests(part.Detection), and apply Eval. Both must see values as the caller is shown them.
//
// A rule with a [Correlation] has no tree. [Correlate] evaluates it over the matches of its steps.
//
// Values are as loosely typed as rules expect: '1' is the number 1, and so is '0x1' in a field of numbers.
// The empty text also matches a field that is absent, since imports and most shippers drop empty values.
package sigma
