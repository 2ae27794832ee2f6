package list

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A builder makes a list of items that come from no one text.
type builder struct {
	*Grammar
	report.Report

	spelt strings.Builder // the items' canonical texts, in the order in which they came
	spans []Span
}

// reserve makes room for n items of a usual size.
func (b *builder) reserve(n int) {
	b.spelt.Grow(min(n*len("node.kubernetes.io/instance-type=m5.large"), report.MaxText))
	b.spans = make([]Span, 0, n)
}

func (b *builder) add(it *Item) { b.spans = append(b.spans, b.spell(&b.spelt, 0, it)) }

func (b *builder) list() (string, error) {
	if b.spelt.Len() > math.MaxInt32 { // which no span can reach
		return "", report.CheckSize(b.spelt.Len())
	}
	canonical := b.finish(b.spelt.String(), b.spans, "", &b.Report)
	return canonical, b.Err()
}

// From returns the canonical text of structured input, which is taken literally.
// source says where item i came from. It respells items in place.
func (g *Grammar) From(items []Item, source func(i int) kubeletargs.Source) (string, error) {
	b := builder{Grammar: g}
	b.reserve(len(items))
	for i := 0; i < len(items) && !b.Full(); i++ {
		problems := g.Check(&items[i])
		for _, p := range problems {
			p.Source = source(i)
			b.Add(p)
		}
		if problems == nil {
			b.add(&items[i])
		}
	}
	return b.list()
}

// Check returns the problem of each part of an item of structured input. If there is
// none, it gives the item its canonical spelling.
func (g *Grammar) Check(it *Item) (problems kubeletargs.Problems) {
	note := func(f *report.Fault, part string, scan report.Scanner) {
		p := f.Problem(part, scan)
		p.Key = it.Key
		p.Strict = false // in a flag, the part might not even stay one item
		problems = append(problems, p)
	}
	if f := g.Key(it.Key); f != nil {
		note(f, it.Key, g.Key)
	}
	if g.Sep != 0 {
		if f := g.Value(it.Value); f != nil {
			note(g.Name(it.Key, f), it.Value, g.Value)
		}
	}
	if g.HasEffect {
		if f := Effect(it.Effect); f != nil {
			note(g.Name(it.Key, f), it.Effect, Effect)
		}
	}
	if problems == nil && g.Canonical != nil {
		it.Key, it.Value = g.Canonical(it.Key, it.Value)
	}
	return problems
}

// Collect returns the canonical text of items that are each valid, and the
// problems of those that clash.
func (g *Grammar) Collect(items []Item) (string, error) {
	b := builder{Grammar: g}
	b.reserve(len(items))
	for i := range items {
		b.add(&items[i])
	}
	return b.list()
}

// FromMap returns the canonical text of a map's entries, which are taken literally.
// Its problems are in order of key.
func FromMap[V any](g *Grammar, m map[string]V, appendItems func([]Item, string, V) []Item) (string, error) {
	b := builder{Grammar: g}
	b.reserve(len(m))
	var items []Item
	isValid := true
	for key, value := range m {
		items = appendItems(items[:0], key, value)
		for i := 0; i < len(items) && isValid; i++ {
			isValid = g.Check(&items[i]) == nil
			b.add(&items[i])
		}
	}
	if isValid {
		if canonical, err := b.list(); err == nil {
			return canonical, nil
		}
	}
	// Only problems need a stable order before the items are checked.
	items = items[:0]
	for _, key := range slices.Sorted(maps.Keys(m)) {
		items = appendItems(items, key, m[key])
	}
	return g.From(items, func(i int) kubeletargs.Source { return report.Entry(items[i].Key) })
}

// FromTexts returns the canonical text of a list that is given as one text for each item.
func (g *Grammar) FromTexts(texts []string) (string, error) {
	b := builder{Grammar: g}
	b.reserve(len(texts))
	for i := 0; i < len(texts) && !b.Full(); i++ {
		it, f := g.Scan(texts[i])
		if f == nil {
			b.add(&it)
			continue
		}
		p := f.Problem(texts[i], func(fix string) *report.Fault {
			_, f := g.Scan(fix)
			return f
		})
		p.Key = it.Key
		p.Source = report.Index(i)
		b.Add(p)
	}
	return b.list()
}
