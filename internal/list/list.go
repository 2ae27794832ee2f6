// Package list scans keys, values and comma-separated lists.
//
// A list is kept as its canonical text: the items in order of identity, joined
// by commas. That makes it immutable and comparable, and rendering it free.
package list

import (
	"iter"
	"strings"
)

// An Item is one entry of a list. Key and Effect are its identity; only a taint has an Effect.
type Item struct{ Key, Value, Effect string }

// Compare orders items by identity.
func Compare(a, b Item) int {
	if c := strings.Compare(a.Key, b.Key); c != 0 {
		return c
	}
	return strings.Compare(a.Effect, b.Effect)
}

// Len returns the number of items in canonical text.
func Len(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(text, ",") + 1
}

// Items returns the items of canonical text.
func (g *Grammar) Items(text string) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for rest := text; rest != ""; {
			var item string
			item, rest, _ = cut(rest, ',')
			if !yield(g.split(item)) {
				return
			}
		}
	}
}

// split takes a canonical item apart.
func (g *Grammar) split(item string) (it Item) {
	it.Key, it.Value, _ = cut(item, g.Sep)
	if g.HasEffect {
		it.Value, it.Effect, _ = cut(it.Value, ':')
	}
	return it
}

// Lookup returns the value of key in canonical text.
func (g *Grammar) Lookup(text, key string) (value string, ok bool) {
	return g.Find(text, Item{Key: key})
}

// Find returns the value of the item with the given identity, by binary search in canonical text.
func (g *Grammar) Find(text string, identity Item) (value string, ok bool) {
	for text != "" {
		start := strings.LastIndexByte(text[:len(text)/2], ',') + 1
		item, after, _ := cut(text[start:], ',')
		it := g.split(item)
		switch Compare(identity, it) {
		case 0:
			return it.Value, true
		case 1:
			text = after
		default:
			text = text[:max(start-1, 0)]
		}
	}
	return "", false
}

// Merge returns the items of all the canonical texts. Of each identity, only the
// items of the last text that has it are kept.
func (g *Grammar) Merge(texts ...string) string {
	switch len(texts) {
	case 0:
		return ""
	case 1:
		return texts[0]
	}
	under := g.Merge(texts[:len(texts)/2]...)
	over := g.Merge(texts[len(texts)/2:]...)
	var b strings.Builder
	b.Grow(len(under) + len(over) + 1)
	for under != "" && over != "" {
		lower, restUnder, _ := cut(under, ',')
		upper, restOver, _ := cut(over, ',')
		switch Compare(g.split(lower), g.split(upper)) {
		case 0:
			under = restUnder
			continue
		case 1:
			b.WriteString(upper)
			over = restOver
		default:
			b.WriteString(lower)
			under = restUnder
		}
		b.WriteByte(',')
	}
	b.WriteString(under)
	b.WriteString(over)
	return b.String()
}

// Filter returns the items of canonical text that keep accepts.
func (g *Grammar) Filter(text string, keep func(Item) bool) string {
	items := make([]Item, 0, Len(text))
	for it := range g.Items(text) {
		if keep(it) {
			items = append(items, it)
		}
	}
	return g.Join(items...)
}

// Join returns the text of items, in the order given.
func (g *Grammar) Join(items ...Item) string {
	var b strings.Builder
	b.Grow(textSize(items))
	for i := range items {
		if i > 0 {
			b.WriteByte(',')
		}
		g.write(&b, &items[i])
	}
	return b.String()
}

func textSize(items []Item) (size int) {
	for i := range items {
		size += len(items[i].Key) + len(items[i].Value) + len(items[i].Effect) + len("=:,")
	}
	return size
}

func (g *Grammar) write(b *strings.Builder, it *Item) {
	b.WriteString(it.Key)
	if g.Sep != 0 {
		b.WriteByte(g.Sep)
		b.WriteString(it.Value)
	}
	if g.HasEffect {
		b.WriteByte(':')
		b.WriteString(it.Effect)
	}
}

// cut is [strings.Cut] for one byte.
func cut(s string, sep byte) (before, after string, found bool) {
	if i := strings.IndexByte(s, sep); i >= 0 {
		return s[:i], s[i+1:], true
	}
	return s, "", false
}
