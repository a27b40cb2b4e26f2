package workbench

import (
	"slices"
	"strconv"
	"sync"
)

const (
	// lastPage bounds the calls that it takes to reach a page anew.
	lastPage = 200
	// mostSearches bounds those whose cursors are kept.
	mostSearches = 100
)

// bookmarks hold the cursors of the pages that each search has reached. They are safe for concurrent use.
type bookmarks struct {
	mu       sync.Mutex
	bySearch map[string][]string
}

// of returns a search's cursors, starting with the first page's, which is empty.
func (b *bookmarks) of(search string) []string {
	b.mu.Lock()
	defer b.mu.Unlock()

	if cursors := b.bySearch[search]; cursors != nil {
		return slices.Clone(cursors)
	}
	return []string{""}
}

func (b *bookmarks) keep(search string, cursors []string) {
	b.mu.Lock()
	defer b.mu.Unlock()

	if b.bySearch == nil || len(b.bySearch) >= mostSearches {
		b.bySearch = map[string][]string{}
	}
	b.bySearch[search] = cursors
}

// paged calls a tool that has cursors, for the state's page number. Cursors lead only forwards and expire
// while a person reads, so the URL holds none: a page whose cursor is gone is reached anew from the first.
func (q *inquiry) paged(tool string, args arguments) *reply {
	wanted, _ := strconv.Atoi(q.Get("page")) // What is no number is the first.
	wanted = min(max(wanted, 1), lastPage)

	search := string(encode([]any{q.Get("as"), tool, args}))
	cursors := q.bookmarks.of(search)
	cursors = cursors[:min(len(cursors), wanted)]
	mayBeStale := len(cursors) > 1

	for {
		r := q.call(tool, args.with("cursor", cursors[len(cursors)-1]))
		r.page = len(cursors)

		if r.Refusal != "" && mayBeStale {
			cursors = cursors[:1]
			mayBeStale = false
			continue
		}
		if r.nextCursor() != "" {
			cursors = append(cursors, r.nextCursor())
		}
		if r.page == wanted || r.nextCursor() == "" {
			q.bookmarks.keep(search, cursors)
			return r
		}
	}
}

// A pager leads from a page to its neighbours. A link is empty if there is no such page.
type pager struct {
	Number                int
	First, Previous, Next string
	// IsCut is set if there are more pages, which cannot be reached.
	IsCut bool
}

// Pager returns the links from a panel that paged has filled.
func (q *inquiry) Pager(a answered) pager {
	r := a.said()
	p := pager{Number: r.page}
	if r.page > 2 {
		p.First = q.With()
	}
	if r.page > 1 {
		p.Previous = q.With("page", strconv.Itoa(r.page-1))
	}

	p.IsCut = r.nextCursor() != "" && r.page == lastPage
	if r.nextCursor() != "" && !p.IsCut {
		p.Next = q.With("page", strconv.Itoa(r.page+1))
	}
	return p
}
