package upgrade

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

// A Removal is a flag or gate that was taken out of a file.
type Removal struct {
	File string `json:"file"`
	Line int    `json:"line"` // before any edit
	Name
}

// Files returns the files in which a flag or gate is written that the release has removed.
func (f Found) Files() []string {
	files := map[string]bool{}
	for _, place := range f.Places {
		for _, p := range place.Problems {
			if _, isRemoval := removedBy(p); isRemoval && p.File != "" {
				files[p.File] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(files))
}

// Remove returns a file's text without the flags and gates that can simply go. read returns what the
// later release finds in the file's input, if the file has the given text.
//
// It knows no language. Wherever such a name is written, it tries a few cuts, and keeps the first after which
// the input reads exactly as before but for that flag or gate. What no cut removes so stays.
func Remove(file, text string, read func(text string) Found) (string, []Removal) {
	now := draftOf(text, read)
	pending := now.mentions()
	var removals []Removal
	// One cut may have to wait for another, as where two places must agree.
	// So the mentions take turns, until all that are left have failed.
	for failures := 0; failures < len(pending); {
		m := pending[0]
		next, c, isCut := now.without(m, read)
		if !isCut {
			pending = append(pending[1:], m)
			failures++
			continue
		}
		now, pending, failures = next, moved(pending[1:], c), 0
		removals = append(removals, Removal{File: file, Line: m.line, Name: m.Name})
	}
	slices.SortStableFunc(removals, func(a, b Removal) int { return cmp.Compare(a.Line, b.Line) })
	return now.text, removals
}

// moved returns the mentions that a cut leaves, where they then are.
func moved(mentions []mention, c cut) []mention {
	var left []mention
	shift := len(c.filler) - (c.end - c.start)
	for _, m := range mentions {
		switch {
		case m.end <= c.start:
			left = append(left, m)
		case m.start >= c.end:
			m.span = span{m.start + shift, m.end + shift}
			left = append(left, m)
		}
	}
	return left
}

// A draft is a text of the file, and what its input then says.
type draft struct {
	text string
	Found
	facts map[fact]int
}

func draftOf(text string, read func(string) Found) draft {
	found := read(text)
	return draft{text: text, Found: found, facts: factsOf(found)}
}

// without returns the draft that the first sound cut at a mention leaves, and that cut.
func (d draft) without(m mention, read func(string) Found) (next draft, c cut, isCut bool) {
	for _, c := range cutsAt(d.text, m) {
		if next := draftOf(c.from(d.text), read); d.losesOnly(m.Name, next) {
			return next, c, true
		}
	}
	return draft{}, cut{}, false
}

// A mention is where a name is written, be it for kubelet or not.
type mention struct {
	Name
	span
	line int // before any edit
}

// mentions returns each mention of a name that can go from some place, in order.
func (d draft) mentions() []mention {
	names := map[Name]bool{}
	for f := range d.facts {
		if d.Places[f.place].canGo(f) {
			names[f.Name] = true
		}
	}
	var all []mention
	for name := range names {
		for _, at := range wordsIn(d.text, cmp.Or(name.Gate, name.Flag)) {
			all = append(all, mention{Name: name, span: at, line: 1 + strings.Count(d.text[:at.start], "\n")})
		}
	}
	slices.SortFunc(all, func(a, b mention) int { return cmp.Compare(a.start, b.start) })
	return all
}

// losesOnly reports whether the next draft says what d does, less the name where that can go.
func (d draft) losesOnly(name Name, next draft) bool {
	if len(next.Places) != len(d.Places) {
		return false
	}
	for _, facts := range [...]map[fact]int{d.facts, next.facts} { // a repeat may come to light with another value
		for f := range facts {
			if d.facts[f] != next.facts[f] && (f.Name != name || !d.Places[f.place].canGo(f)) {
				return false
			}
		}
	}
	losses := 0
	for _, times := range d.facts {
		losses += times
	}
	for _, times := range next.facts {
		losses -= times
	}
	return losses > 0 && !d.lacksProblemOf(next) && keepsYAML(d.text, next.text, losses)
}

// lacksProblemOf reports whether the next draft has a problem that d has not.
func (d draft) lacksProblemOf(next draft) bool {
	known := map[gist]bool{}
	for _, p := range d.allProblems() {
		known[gistOf(p)] = true
	}
	return slices.ContainsFunc(next.allProblems(), func(p kubeletargs.Problem) bool { return !known[gistOf(p)] })
}

func (f Found) allProblems() kubeletargs.Problems {
	all := slices.Clone(f.Problems)
	for _, place := range f.Places {
		all = append(all, place.Problems...)
	}
	return all
}
