package demo

// What seeding does to a database, for tests that bring one of their own.
var (
	RefuseAdditions = refuseAdditions
	SchemaSQL       = schemaSQL
)
