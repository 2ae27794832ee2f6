package selector

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/list"
)

// A draft is a term whose key is a part of a text, and whose values are a range of
// a slice. All drafts share those two, which spares a slice for each.
type draft struct {
	key        list.Span
	op         operator
	start, end int32
}

// build returns the canonical selector of valid drafts.
func build(text string, drafts []draft, values []string) Selector {
	size := 0
	for i := range drafts {
		d := &drafts[i]
		set := values[d.start:d.end]
		if len(set) > 1 {
			slices.Sort(set)
			d.end = d.start + int32(len(slices.Compact(set)))
		}
		size += len(d.key.In(text)) + len(" notin (),")
		for _, v := range set {
			size += len(v) + len(",")
		}
	}

	var b strings.Builder
	b.Grow(size)
	terms := make([]term, 0, len(drafts))
	for n, key := range sortedKeys(make([]list.Span, 0, 16), text, drafts, values) {
		if n > 0 {
			b.WriteByte(',')
		}
		d := &drafts[key.Data]
		spelling := &spellings[d.op]
		b.WriteString(spelling.before)
		b.WriteString(key.In(text))
		b.WriteString(spelling.between)
		from := b.Len()
		for j, v := range values[d.start:d.end] {
			if j > 0 {
				b.WriteByte(',')
			}
			b.WriteString(v)
		}
		terms = append(terms, term{key: key.In(text), op: d.op, values: b.String()[from:]})
		b.WriteString(spelling.after)
	}
	return Selector{text: b.String(), terms: terms}
}

// sortedKeys appends the key of each different draft, in canonical order, with the draft's index as its Data.
func sortedKeys(keys []list.Span, text string, drafts []draft, values []string) []list.Span {
	keys = slices.Grow(keys, len(drafts))
	for i, d := range drafts {
		d.key.Data = int32(i)
		keys = append(keys, d.key)
	}
	if hasRepeats := list.Sort(text, keys); !hasRepeats {
		return keys
	}
	compare := func(x, y list.Span) int {
		a, b := &drafts[x.Data], &drafts[y.Data]
		if c := cmp.Or(strings.Compare(x.In(text), y.In(text)), cmp.Compare(a.op, b.op)); c != 0 {
			return c
		}
		return slices.Compare(values[a.start:a.end], values[b.start:b.end])
	}
	slices.SortFunc(keys, compare)
	return slices.CompactFunc(keys, func(x, y list.Span) bool { return compare(x, y) == 0 })
}
