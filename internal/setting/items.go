package setting

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// AddValues adds f with several values, which are the items of a list and must all
// count. With none, f is empty. The whole list was written at the given place.
func (b *Builder) AddValues(f Flag, values []Origin, at kubeletargs.Source) {
	switch {
	case f.Grammar.Items != nil:
		l := b.List(f, at)
		for _, o := range values {
			l.AddText(o)
		}
		l.Finish()
	case len(values) == 0:
		b.AddValue(f, At("", at))
	case len(values) > 1 && f.Grammar == &grammar.CPUSet: // a list that kubelet takes as one string
		var ranges []string
		for _, o := range values {
			ranges = append(ranges, o.Value())
		}
		b.AddValue(f, At(strings.Join(ranges, ","), at))
	case len(values) > 1 && f.Grammar.Repeats != grammar.Kept:
		b.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: at, Flag: f.Name,
			Cause: "the flag takes one value, and has several"})
	default:
		for i := 0; i < len(values) && !b.Full(); i++ {
			b.AddValue(f, values[i])
		}
	}
}

// Origins returns the origin of each text of a list that was written at the given place.
func Origins(texts []string, at kubeletargs.Source) []Origin {
	origins := make([]Origin, len(texts))
	for i, text := range texts {
		origins[i] = At(text, at)
		if len(texts) > 1 {
			origins[i].source = report.Within(at, report.Index(i))
		}
	}
	return origins
}

// A ListBuilder collects the items of one flag from structured input.
type ListBuilder struct {
	b       *Builder
	flag    Flag
	at      kubeletargs.Source
	items   []list.Item // those with no hole
	pieces  []hole.Text // all of them, in order, if b finds holes
	origins []Origin
}

// List starts the list of f, whose grammar has items, that was written at the given place.
func (b *Builder) List(f Flag, at kubeletargs.Source) *ListBuilder {
	return &ListBuilder{b: b, flag: f, at: at}
}

// AddText adds the items in a text, which has the syntax of the flag.
func (l *ListBuilder) AddText(o Origin) {
	if l.b.Full() {
		return
	}
	if strings.Trim(o.Value(), ", \t\r\n") == "" {
		// It would otherwise pass for an empty list, which clears the layers below.
		l.b.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: o.Source(), Flag: l.flag.Name,
			Cause: "an item of the list is blank; remove it, or give an empty list to clear the flag"})
		return
	}
	g, usable := l.b.read(l.flag, &o)
	if !usable {
		return
	}
	l.items = slices.AppendSeq(l.items, g.Grammar.Items.Items(g.Value))
	l.origins = append(l.origins, o)
	if l.b.FindHoles != nil {
		l.pieces = append(l.pieces, g.values()...)
	}
}

// AddItem adds an item that is taken literally, but for its holes.
func (l *ListBuilder) AddItem(it list.Item, at kubeletargs.Source) {
	if l.b.Full() {
		return
	}
	items := l.flag.Grammar.Items
	if l.hasHole(it) {
		l.addOpenItem(it, at)
		return
	}
	problems := items.Check(&it)
	if problems != nil {
		l.b.report(l.flag, At("", at), problems...)
		return
	}
	l.items = append(l.items, it)
	l.origins = append(l.origins, At(it.Key, at))
	if l.b.FindHoles != nil {
		l.pieces = append(l.pieces, hole.Literal(l.flag.Grammar.Write(items.Join(it))))
	}
}

func (l *ListBuilder) hasHole(it list.Item) bool {
	if l.b.FindHoles == nil {
		return false
	}
	text, f := l.b.FindHoles(l.flag.Grammar.Items.Join(it))
	return f != nil || !text.Known()
}

// addOpenItem adds an item with holes, none of whose parts may run into the next.
func (l *ListBuilder) addOpenItem(it list.Item, at kubeletargs.Source) {
	items := l.flag.Grammar.Items
	key, _ := l.b.FindHoles(it.Key)
	value, _ := l.b.FindHoles(it.Value)
	if strings.ContainsAny(key.Literals(), ", "+string(items.Sep)) || strings.Contains(value.Literals(), ",") {
		l.b.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: at, Flag: l.flag.Name,
			Cause: "kubelet would split this " + items.Noun + " at a separator within its key or value"})
		return
	}
	l.AddText(At(items.Join(it), at))
}

// Finish adds the flag.
func (l *ListBuilder) Finish() {
	g := Given{Flag: l.flag}
	var err error
	g.Value, err = l.flag.Grammar.Items.Collect(l.items)
	if slices.ContainsFunc(l.pieces, func(t hole.Text) bool { return !t.Known() }) {
		g.Verbatim = l.openArgs(&g)
	}
	g.Replaces = g.isEmptyList() && len(l.origins) == 0 // a list whose items were all skipped clears nothing
	l.origins = append(l.origins, At("", l.at))
	g.Origins = l.origins
	for _, p := range kubeletargs.ProblemsOf(err) {
		l.b.Add(g.Locate(p))
	}
	l.b.store(g, g.Origins...)
}

func (l *ListBuilder) openArgs(g *Given) (args []Arg) {
	if g.Grammar.InPieces() {
		merged, _ := g.Grammar.MergeOpen([]hole.Text{hole.Join(",", l.pieces...)})
		return g.appendValue(nil, merged)
	}
	for _, piece := range l.pieces {
		args = g.appendValue(args, piece)
	}
	return args
}
