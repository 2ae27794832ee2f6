// Package list scans keys, values and comma-separated lists.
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

// A List is the value behind each public list type. A list is its canonical
// text: the items in order of identity, joined by commas. That makes it
// immutable and comparable, and rendering it free. The zero List is unset.
type List struct {
	Text  string
	IsSet bool
}

// Len returns the number of items.
func (l List) Len() int {
	if l.Text == "" {
		return 0
	}
	return strings.Count(l.Text, ",") + 1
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

// Lookup returns the value of key in canonical text, by binary search.
func (g *Grammar) Lookup(text, key string) (value string, ok bool) {
	for text != "" {
		start := strings.LastIndexByte(text[:len(text)/2], ',') + 1
		item, after, _ := cut(text[start:], ',')
		it := g.split(item)
		switch strings.Compare(key, it.Key) {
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

// Merge returns the items of all the lists. Of those with one identity, the last wins.
func (g *Grammar) Merge(lists ...List) List {
	switch len(lists) {
	case 0:
		return List{}
	case 1:
		return lists[0]
	}
	under, over := g.Merge(lists[:len(lists)/2]...), g.Merge(lists[len(lists)/2:]...)
	var b strings.Builder
	b.Grow(len(under.Text) + len(over.Text) + 1)
	x, y := under.Text, over.Text
	for x != "" && y != "" {
		item, restX, _ := cut(x, ',')
		itemY, restY, _ := cut(y, ',')
		order := Compare(g.split(item), g.split(itemY))
		if order <= 0 {
			x = restX
		}
		if order >= 0 {
			item, y = itemY, restY
		}
		b.WriteString(item)
		b.WriteByte(',')
	}
	b.WriteString(x)
	b.WriteString(y)
	return List{strings.TrimSuffix(b.String(), ","), under.IsSet || over.IsSet}
}

// Filter returns the items that keep accepts. An unset list stays unset.
func (g *Grammar) Filter(l List, keep func(Item) bool) List {
	items := make([]Item, 0, l.Len())
	for it := range g.Items(l.Text) {
		if keep(it) {
			items = append(items, it)
		}
	}
	return List{g.Join(items...), l.IsSet}
}

// Join returns the text of items, in the order given.
func (g *Grammar) Join(items ...Item) string {
	var b strings.Builder
	b.Grow(textSize(items))
	for i := range items {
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
	if b.Len() > 0 {
		b.WriteByte(',')
	}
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
