package setting

import (
	"iter"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// An Origin is a piece of input that gave a flag its value, or a part of it.
type Origin struct {
	text     string
	source   kubeletargs.Source
	argument int // from 1, for a word of argv that has no source of its own
	start    int // of the value in text
}

// At returns the origin of a value that was written by itself.
func At(value string, source kubeletargs.Source) Origin { return Origin{text: value, source: source} }

// Source returns where o was written.
func (o Origin) Source() kubeletargs.Source {
	if o.argument > 0 && o.source == (kubeletargs.Source{}) {
		return report.Index(o.argument - 1)
	}
	return o.source
}

// Value returns the value as it was written.
func (o Origin) Value() string { return o.text[o.start:] }

// keys returns what may be the key of each item in o's value, with its offset in o's text.
func (o Origin) keys() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := o.start
		for item := range strings.SplitSeq(o.Value(), ",") {
			key := strings.TrimLeft(item, ` "`)
			at := offset + len(item) - len(key)
			if end := strings.IndexAny(key, `=<:"`); end >= 0 {
				key = key[:end]
			}
			if !yield(at, strings.TrimRight(key, " ")) {
				return
			}
			offset += len(item) + len(",")
		}
	}
}

// Locate returns p, which is about g, at the place where its key was last
// written, or else its flag. It shows only what may be shown.
func (g *Given) Locate(p kubeletargs.Problem) kubeletargs.Problem {
	p.Flag = g.Name
	p, written := g.place(p)
	if p.Key != "" && g.Keyed() { // structured input leaves only keys in its origins
		if value, found := g.Grammar.Items.Lookup(g.Value, p.Key); found {
			p = g.GuardEntry(p, value)
		}
	}
	return g.Guard(p, written)
}

// place returns p with its source and text, and the value that was written there.
func (g *Given) place(p kubeletargs.Problem) (placed kubeletargs.Problem, written string) {
	if len(g.Origins) == 0 {
		return p, g.Text()
	}
	for _, o := range slices.Backward(g.Origins) {
		for at, key := range o.keys() {
			if key == p.Key && key != "" {
				p.Source, p.Text, p.Offset = o.Source(), o.text, at
				return p, o.Value()
			}
		}
	}
	last := g.Origins[len(g.Origins)-1]
	p.Source = last.Source()
	p.Text = "--" + g.Name
	if p.Code == kubeletargs.InvalidValue && last.text != "" {
		p.Text = last.text
		p.Offset = last.start
	}
	return p, last.Value()
}

// liveOrigins drops the origins of g's list whose every key was written again
// later, once there are many. A set that is merged again and again then stops growing.
func (g *Given) liveOrigins(origins []Origin) []Origin {
	if len(origins) <= 2*(list.Len(g.Value)+len(g.Verbatim)+1) {
		return origins
	}
	var live []Origin
	seen := map[string]bool{}
	for _, o := range slices.Backward(origins) {
		before := len(seen)
		for _, key := range o.keys() {
			seen[key] = true
		}
		if len(seen) > before {
			live = append(live, o)
		}
	}
	slices.Reverse(live)
	return live
}
