package selector

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/kubeletargs/kubeletargs/internal/list"
)

// A draft is a term whose key is a part of a text, and whose values are a range of
// its builder's. All drafts share those two, which spares a slice for each.
type draft struct {
	key        list.Span
	op         operator
	start, end int32
}

// A builder collects the terms of one selector. Builders are used again, so that
// a selector allocates only what it keeps.
type builder struct {
	drafts []draft
	values []string
	keys   []list.Span
}

var builders = sync.Pool{New: func() any { return new(builder) }}

func newBuilder() *builder { return builders.Get().(*builder) }

// release gives b up for the next selector.
func (b *builder) release() {
	clear(b.values) // which would keep the input alive
	b.drafts = b.drafts[:0]
	b.values = b.values[:0]
	b.keys = b.keys[:0]
	builders.Put(b)
}

func (b *builder) valuesOf(d *draft) []string { return b.values[d.start:d.end] }

// build returns the canonical selector of the drafts, which are valid and have their keys in text.
func (b *builder) build(text string) Selector {
	size := 0
	for i := range b.drafts {
		d := &b.drafts[i]
		set := b.valuesOf(d)
		if len(set) > 1 {
			slices.Sort(set)
			d.end = d.start + int32(len(slices.Compact(set)))
		}
		size += len(d.key.In(text)) + len(" notin (),")
		for _, v := range set {
			size += len(v) + len(",")
		}
	}

	var out strings.Builder
	out.Grow(size)
	terms := make([]term, 0, len(b.drafts))
	for n, key := range b.sortedKeys(text) {
		if n > 0 {
			out.WriteByte(',')
		}
		d := &b.drafts[key.Data]
		spelling := &spellings[d.op]
		out.WriteString(spelling.before)
		out.WriteString(key.In(text))
		out.WriteString(spelling.between)
		from := out.Len()
		for j, v := range b.valuesOf(d) {
			if j > 0 {
				out.WriteByte(',')
			}
			out.WriteString(v)
		}
		terms = append(terms, term{key: key.In(text), op: d.op, values: out.String()[from:]})
		out.WriteString(spelling.after)
	}
	return Selector{text: out.String(), terms: terms}
}

// sortedKeys returns the key of each different draft, in canonical order, with the draft's index as its Data.
func (b *builder) sortedKeys(text string) []list.Span {
	b.keys = slices.Grow(b.keys, len(b.drafts))
	for i, d := range b.drafts {
		d.key.Data = int32(i)
		b.keys = append(b.keys, d.key)
	}
	if hasRepeats := list.Sort(text, b.keys); !hasRepeats {
		return b.keys
	}
	compare := func(x, y list.Span) int {
		first, second := &b.drafts[x.Data], &b.drafts[y.Data]
		if c := cmp.Or(strings.Compare(x.In(text), y.In(text)), cmp.Compare(first.op, second.op)); c != 0 {
			return c
		}
		return slices.Compare(b.valuesOf(first), b.valuesOf(second))
	}
	slices.SortFunc(b.keys, compare)
	return slices.CompactFunc(b.keys, func(x, y list.Span) bool { return compare(x, y) == 0 })
}
