package opensearch

// mostRedactionBytes bounds what a plan remembers.
const mostRedactionBytes = 512 << 10

// redactions remember how texts are shown: logs repeat themselves, and redaction is slow. The zero value is ready.
type redactions struct {
	shown map[string]string
	bytes int
}

// redact hides the credentials in a text.
func (p *plan) redact(text string) string {
	const entryBytes = 64

	r := &p.redactions
	if shown, isKnown := r.shown[text]; isKnown {
		return shown
	}
	if r.shown == nil || r.bytes > mostRedactionBytes {
		*r = redactions{shown: map[string]string{}}
	}

	shown := p.Veil.Redact(text)
	r.shown[text] = shown
	r.bytes += len(text) + entryBytes
	return shown
}
