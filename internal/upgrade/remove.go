package upgrade

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubeletargs/kubeletargs"
)

// A Removal is a flag or gate that was taken out of a file.
type Removal struct {
	File string `json:"file"`
	Line int    `json:"line"` // before any edit
	Name
}

// A Kept is a flag or gate that could simply go, and that no edit takes out.
type Kept struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name
	Reason Reason `json:"reason"`
}

// A Reason says why a flag or gate is kept.
type Reason string

const (
	isTooLarge      Reason = "the file is larger than 1 MiB"
	isNotSpeltOut   Reason = "it is encoded, or made of another setting"
	isInPath        Reason = "it is part of a patch's path"
	isComputed      Reason = "a placeholder or a comment is part of it"
	sharesVariable  Reason = "its variable is used more than once"
	sharesAnchor    Reason = "an alias repeats it for something other than kubelet"
	hasChecksum     Reason = "its text has a checksum, which would no longer match"
	isNeededToo     Reason = "another place needs it"
	changesSettings Reason = "cutting it would change other settings"
	changesYAML     Reason = "cutting it would change other YAML, or leave a null"
	bringsProblem   Reason = "cutting it would bring a new problem"
	cannotBeEmpty   Reason = "what holds it may replace a lower layer's value, and cannot be left empty"
	mayBeInBraces   Reason = "its variable would be blank, and no unit of the run shows that it is expanded without braces"
)

// Files returns the files in which something is written that can simply go.
func (f Found) Files() []string {
	files := map[string]bool{}
	for _, n := range needlessIn(f) {
		files[n.File] = true
	}
	return slices.Sorted(maps.Keys(files))
}

// TooLarge returns what could simply go from a file that is too large to edit.
func (f Found) TooLarge(file string) []Kept {
	return keptIn(file, needlessIn(f), func(needless) Reason { return isTooLarge })
}

// keptIn returns what is needless in a file, each once and in order.
func keptIn(file string, all []needless, why func(needless) Reason) []Kept {
	var kept []Kept
	for _, n := range all {
		if n.File == file {
			kept = append(kept, Kept{File: file, Line: n.Line, Name: n.Name, Reason: why(n)})
		}
	}
	inOrder := func(a, b Kept) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Flag, b.Flag), cmp.Compare(a.Gate, b.Gate))
	}
	slices.SortStableFunc(kept, inOrder)
	return slices.CompactFunc(kept, func(a, b Kept) bool { return inOrder(a, b) == 0 })
}

// A File is one to remove flags and gates from.
type File struct {
	Name string
	// Read returns what the later release finds in the file's input, if the file has the given text.
	Read func(text string) Found
	Surroundings
}

// Surroundings are what all the files of a run rely on, which reading one of them back would not show.
type Surroundings struct {
	Patches Patches
	Units   Units
}

// Add adds a file.
func (s *Surroundings) Add(file, text string) {
	s.Patches.Add(file, text)
	s.Units.Add(file, text)
}

// An Edit is what is made of one file.
type Edit struct {
	Text     string
	Removals []Removal
	// Kept has its lines as they are in Text, and KeptBefore as they were.
	Kept, KeptBefore []Kept

	lines []int // that each byte of Text was on
}

// NewEdit returns an edit that has yet to change a text.
func NewEdit(text string) Edit { return Edit{Text: text, lines: linesOfBytes(text)} }

// Remove takes out the flags and gates that can simply go, and returns what the file's input then holds.
// That may be more to remove, since a flag in this file may have hidden its repeat in another.
//
// It knows no language. Wherever kubelet gets such a name, it proposes a few cuts, and keeps the first after which
// the input reads exactly as before but for that flag or gate. All cuts are tried together, so that the file
// is read only a few times. Of two that touch, one waits for the next pass, which sees what the other has left.
func (e *Edit) Remove(file File) Found {
	now := draftOf(e.Text, file.Read)
	for {
		p := newPass(file, now)
		p.run()
		if p.accepted == nil {
			e.Text, e.Kept = now.text, p.kept()
			break
		}
		for _, m := range p.accepted {
			e.Removals = append(e.Removals, Removal{File: file.Name, Line: e.lines[m.start], Name: m.Name})
		}
		now, e.lines = p.result, spliced(e.lines, changesOf(p.accepted), func(text string) []int { return make([]int, len(text)) })
	}
	slices.SortStableFunc(e.Removals, func(a, b Removal) int { return cmp.Compare(a.Line, b.Line) })

	starts := lineStarts(e.Text)
	e.KeptBefore = slices.Clone(e.Kept)
	for i, kept := range e.Kept {
		if kept.Line > 0 && kept.Line <= len(starts) {
			e.KeptBefore[i].Line = e.lines[starts[kept.Line-1]]
		}
	}
	return now.Found
}

// A draft is a text of the file, and what its input then says.
type draft struct {
	text string
	Found
	facts []facts // by place
}

func draftOf(text string, read func(string) Found) draft {
	d := draft{text: text, Found: read(text)}
	for _, place := range d.Places {
		d.facts = append(d.facts, factsOf(place))
	}
	return d
}

// A pass finds the cuts that can be made together in one draft.
type pass struct {
	file     File
	before   draft
	marks    marks
	needless []needless
	mentions []*mention
	accepted []*mention // whose first cuts are sound together
	result   draft      // after those
}

func newPass(file File, before draft) *pass {
	p := &pass{file: file, before: before, marks: marksFor(before.text)}
	p.needless = slices.DeleteFunc(needlessIn(before.Found), func(n needless) bool { return n.File != file.Name })
	if len(p.needless) > 0 {
		p.mentions = p.traced()
	}
	return p
}

// run tries the cuts of each mention, until one is accepted, none is left, or it has to wait.
func (p *pass) run() {
	for batch := p.nextBatch(); batch != nil; batch = p.nextBatch() {
		p.sift(batch)
	}
}

// nextBatch returns the mentions whose next cuts touch neither each other nor an accepted cut.
func (p *pass) nextBatch() []*mention {
	isTaken := make([]bool, len(p.before.text)+1)
	take := func(m *mention) bool {
		reach := m.cuts[0].reachIn(p.before.text)
		if slices.Contains(isTaken[reach.start:reach.end], true) {
			return false
		}
		for i := reach.start; i < reach.end; i++ {
			isTaken[i] = true
		}
		return true
	}
	for _, m := range p.accepted {
		take(m)
	}
	var batch []*mention
	for _, m := range p.mentions {
		if len(m.cuts) > 0 && take(m) { // an accepted one's is taken
			batch = append(batch, m)
		}
	}
	return batch
}

// sift accepts or rejects the next cut of each mention. A fault with one suspect rejects that one's cut.
// Those of any other fault are tried again in two halves, beside the halves of all other faults.
func (p *pass) sift(batch []*mention) {
	if len(batch) == 0 {
		return
	}
	result, faults := p.try(batch)
	if faults == nil {
		p.accepted, p.result = append(p.accepted, batch...), result
		return
	}
	isRejected, half := map[*mention]bool{}, map[*mention]int{}
	for _, f := range faults {
		if m := f.suspects[0]; len(f.suspects) == 1 && !isRejected[m] {
			isRejected[m] = true
			m.reject(f)
		}
		for i, m := range f.suspects {
			if _, isPlaced := half[m]; !isPlaced {
				half[m] = 2 * i / len(f.suspects)
			}
		}
	}
	var halves [2][]*mention
	for _, m := range batch {
		if !isRejected[m] {
			halves[half[m]] = append(halves[half[m]], m)
		}
	}
	p.sift(halves[0])
	p.sift(halves[1])
}

// kept returns what is needless in a draft that no cut was accepted for.
func (p *pass) kept() []Kept {
	reasons := map[use]Reason{}
	for _, m := range p.mentions {
		for _, place := range m.places {
			reasons[use{place, m.Name}] = m.reason
		}
	}
	return keptIn(p.file.Name, p.needless, func(n needless) Reason { return cmp.Or(reasons[n.use], isNotSpeltOut) })
}

// A use is a flag or gate in one place.
type use struct {
	place int
	Name
}

// A needless is a use that the later release refuses, and that can simply go.
type needless struct {
	use
	kubeletargs.Source
}

func needlessIn(found Found) []needless {
	var all []needless
	for i, place := range found.Places {
		var canGo map[Name]bool
		for _, p := range place.Problems {
			name, isRemoval := removedBy(p)
			if !isRemoval || p.File == "" {
				continue
			}
			if canGo == nil {
				canGo = place.namesThatCanGo()
			}
			if canGo[name] {
				all = append(all, needless{use{i, name}, p.Source})
			}
		}
	}
	return all
}
