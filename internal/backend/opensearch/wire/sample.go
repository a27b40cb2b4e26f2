package wire

// A SampleRequest is the body of a search for whole documents, whose fields are not known beforehand.
// Unlike a Request it names no stored fields, which an index without _source would refuse.
type SampleRequest struct {
	Query          Clause      `json:"query"`
	Size           int         `json:"size"`
	TrackTotalHits bool        `json:"track_total_hits"`
	Aggs           *sampleAggs `json:"aggs,omitempty"`
}

type sampleAggs struct {
	Each struct {
		Filters FiltersAgg `json:"filters"`
		Aggs    struct {
			Some struct {
				TopHits struct {
					Size int `json:"size"`
				} `json:"top_hits"`
			} `json:"some"`
		} `json:"aggs"`
	} `json:"each"`
}

// Sample asks for some of the documents that match a query, and for how many do.
func Sample(query Clause, size int) SampleRequest {
	return SampleRequest{Query: query, Size: size, TrackTotalHits: true}
}

// SampleEach asks, among the documents that match a query, for some that match each of the clauses.
func SampleEach(query Clause, clauses []Clause, size int) SampleRequest {
	var aggs sampleAggs
	aggs.Each.Filters.Filters = clauses
	aggs.Each.Aggs.Some.TopHits.Size = size

	return SampleRequest{Query: query, TrackTotalHits: true, Aggs: &aggs}
}

// A SampleReply is the answer to a SampleRequest.
type SampleReply struct {
	Reply
	Samples struct {
		Each struct {
			Buckets []struct {
				Some struct {
					Hits Hits `json:"hits"`
				} `json:"some"`
			} `json:"buckets"`
		} `json:"each"`
	} `json:"aggregations"`
}

// Documents returns all that were sampled. One that matches several clauses may repeat.
func (r *SampleReply) Documents() []Hit {
	documents := r.Hits.Hits
	for _, bucket := range r.Samples.Each.Buckets {
		documents = append(documents, bucket.Some.Hits.Hits...)
	}
	return documents
}
