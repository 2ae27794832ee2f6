package upgrade

import (
	"cmp"
	"slices"
)

// A span is a run of bytes.
type span struct{ start, end int }

// A change puts a text in place of a span.
type change struct {
	span
	text string
}

// changesOf returns the changes that the next cut of each mention makes.
func changesOf(mentions []*mention) []change {
	var changes []change
	for _, m := range mentions {
		c := m.cuts[0]
		if c.filler != "" {
			changes = append(changes, change{span{c.fillAt, c.fillAt}, c.filler})
		}
		changes = append(changes, change{span: c.span})
	}
	return changes
}

// changed returns a text after changes that do not overlap.
func changed(text string, changes []change) string {
	return string(spliced([]byte(text), changes, func(text string) []byte { return []byte(text) }))
}

// spliced is [changed] for anything that has an element for each byte.
func spliced[T byte | int](old []T, changes []change, elementsOf func(text string) []T) []T {
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.start, b.start) })
	now, done := make([]T, 0, len(old)), 0
	for _, c := range changes {
		now = append(now, old[done:c.start]...)
		now, done = append(now, elementsOf(c.text)...), c.end
	}
	return append(now, old[done:]...)
}
