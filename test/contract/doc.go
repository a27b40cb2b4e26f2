// Package contract holds only tests: picket's promises, checked through MCP on the real engines.
// PICKET_TEST_OPENSEARCH runs the same suite on another version of OpenSearch.
package contract
