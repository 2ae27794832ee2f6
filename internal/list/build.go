package list

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// From returns the canonical text of structured input, which is taken literally.
// source says where item i came from. It reuses the memory of items.
func (g *Grammar) From(items []Item, source func(i int) kubeletargs.Source) (string, error) {
	var r report.Report
	kept := 0
	for i := 0; i < len(items) && !r.Full(); i++ {
		it, problems := g.Check(items[i])
		for _, p := range problems {
			p.Source = source(i)
			r.Add(p)
		}
		if problems == nil {
			items[kept] = it
			kept++
		}
	}
	canonical := g.finish(items[:kept], "", &r)
	return canonical, r.Err()
}

// Check returns an item of structured input in its canonical spelling, or else
// the problem of each of its parts.
func (g *Grammar) Check(it Item) (_ Item, problems kubeletargs.Problems) {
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
		it = g.Canonical(it)
	}
	return it, problems
}

// Collect returns the canonical text of items that are each valid, and the
// problems of those that clash.
func (g *Grammar) Collect(items []Item) (string, error) {
	var r report.Report
	canonical := g.finish(items, "", &r)
	return canonical, r.Err()
}

// FromMap returns the canonical text of a map's entries, which are taken literally.
// Its problems are in order of key.
func FromMap[V any](g *Grammar, m map[string]V, appendItems func([]Item, string, V) []Item) (string, error) {
	items := make([]Item, 0, len(m))
	for key, value := range m {
		items = appendItems(items, key, value)
	}
	canonical, err := g.From(items, func(int) kubeletargs.Source { return kubeletargs.Source{} })
	if err == nil {
		return canonical, nil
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
	var r report.Report
	items := make([]Item, 0, len(texts))
	for i := 0; i < len(texts) && !r.Full(); i++ {
		it, f := g.Scan(texts[i])
		if f == nil {
			items = append(items, it)
			continue
		}
		p := f.Problem(texts[i], func(fix string) *report.Fault {
			_, f := g.Scan(fix)
			return f
		})
		p.Key = it.Key
		p.Source = report.Index(i)
		r.Add(p)
	}
	canonical := g.finish(items, "", &r)
	return canonical, r.Err()
}

// finish sorts valid items, reports those that clash, and joins the rest. The
// text, if there is one, is where they were written.
func (g *Grammar) finish(items []Item, text string, r *report.Report) string {
	if g.Twice == InSequence {
		return g.Join(items...)
	}
	var buffer [2 * few]uint64
	key := func(i int) string { return items[i].Key }
	tie := func(i, j int) int { return cmp.Or(strings.Compare(items[i].Effect, items[j].Effect), i-j) }
	order := Order(buffer[:], len(items), key, tie)

	var b strings.Builder
	b.Grow(textSize(items))
	for n, i := range order {
		it := &items[i]
		if n+1 < len(order) && g.Twice != BothCount {
			if next := &items[order[n+1]]; it.Key == next.Key && it.Effect == next.Effect {
				g.noteTwice(*it, *next, text, r)
				continue
			}
		}
		g.write(&b, it)
	}
	return b.String()
}

func (g *Grammar) noteTwice(first, second Item, text string, r *report.Report) {
	if r.Full() || g.Twice == LastWins && first.Value == second.Value {
		return
	}
	cause := fmt.Sprintf("%s %s is given twice, as %s and as %s",
		g.Noun, report.Quote(first.Key), report.Quote(g.Join(first)), report.Quote(g.Join(second)))
	r.Add(kubeletargs.Problem{
		Code:   kubeletargs.Duplicate,
		Strict: g.Twice == LastWins,
		Key:    first.Key,
		Text:   text,
		Offset: strings.LastIndex(text, ","+first.Key+string(g.Sep)) + 1,
		Cause:  cause,
	})
}
