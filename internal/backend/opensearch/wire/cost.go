package wire

// A DocumentsRequest is the body of a search for whole documents, exactly as they are stored.
// No tool sends one: it measures what a server that passes replies through would return.
type DocumentsRequest struct {
	Query          Clause `json:"query"`
	Size           int    `json:"size"`
	TrackTotalHits bool   `json:"track_total_hits"`
}
