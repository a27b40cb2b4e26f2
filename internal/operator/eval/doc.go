// Package eval measures what picket costs a model, and how often a model is right with it.
//
// Both measurements run in a [Lab]: a gate in this process that has the raw toolsets beside the
// shipped ones, and keeps its recent audit records at hand. A [Bench] is a lab as one persona
// uses it, through an MCP client like any other.
//
// [Bench.Costs] needs no model. It finds the same thing out in several ways, raw and curated,
// and counts the bytes that each puts in a context.
//
// [Bench.Run] puts a [Suite] of questions to a model. A question has a known answer, or the SQL or
// search that computes it, and so stays right when the data is seeded again. Those queries run
// under the persona's own login and use none of the shipped tools: a fault in a tool cannot
// make its own answer right, and where the login is denied, the right answer is to say so.
// Rules score the model's text; no second model judges it.
//
// Each conversation is one [Result], which a [Journal] keeps as it comes, so that an interrupted
// run carries on. One that the endpoint spoilt has no score, and is held again then.
// Results that differ only in question and repeat form an [Arm]. [Compare]
// claims a difference between two arms only where their ranges over the repeats do not overlap.
package eval
