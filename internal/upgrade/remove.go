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
	found := read(text)
	now := draft{text: text, Found: found, facts: factsOf(found)}
	var removals []Removal
	// From the end of the file, so that a cut moves none of the mentions that are still to come.
	for _, m := range slices.Backward(now.mentions()) {
		for _, cut := range cutsAt(now.text, m) {
			next := draft{text: cut.from(now.text)}
			next.Found = read(next.text)
			next.facts = factsOf(next.Found)
			if now.losesOnly(m.Name, next) {
				now = next
				removals = append(removals, Removal{File: file, Line: 1 + strings.Count(text[:m.start], "\n"), Name: m.Name})
				break
			}
		}
	}
	slices.Reverse(removals)
	return now.text, removals
}

// A draft is a text of the file, and what its input then says.
type draft struct {
	text string
	Found
	facts map[fact]int
}

// A mention is where a name is written, be it for kubelet or not.
type mention struct {
	Name
	span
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
			all = append(all, mention{name, at})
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
