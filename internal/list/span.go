package list

import "sync"

// A Span is where a key stands in a text.
type Span struct {
	Start, End int32
	Data       int32 // whatever the caller keeps with the key
}

// In returns the key that s has in text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// spanBuffers holds room for spans, which is needed only until a list is finished.
// It spares counting the items first, and a third of what a long list would allocate.
// Spans hold no pointers, so the pool keeps no input alive.
var spanBuffers = sync.Pool{New: func() any {
	spans := make([]Span, 0, few)
	return &spans
}}
