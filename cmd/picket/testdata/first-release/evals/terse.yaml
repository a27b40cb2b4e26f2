version: 1
instructions: Count before you read.
tools: {count_events: Count the events that match.}
