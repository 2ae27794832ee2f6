package upgrade

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A mention is where a name is written, be it for kubelet or not.
type mention struct {
	Name
	span
	id     int
	places []int // that get the name from here, each as often as it does
	// isByLine says that the places are known only from the lines of their problems, so a cut has yet to confirm them.
	isByLine bool
	cuts     []cut  // that are still to be tried
	reason   Reason // why it is kept, if no cut is accepted
}

func (m *mention) reject(f fault) {
	if f.reason == bringsProblem && m.cuts[0].empties {
		f.reason = cannotBeEmpty
	}
	if f.cause != "" {
		f.reason += Reason(": " + f.cause)
	}
	m.cuts = m.cuts[1:]
	if m.reason == "" || f.isCertain {
		m.reason = f.reason
	}
}

// traced returns the mentions that give a place something needless, in order and with their cuts.
func (p *pass) traced() []*mention {
	isNeedless, names := map[use]bool{}, map[Name]bool{}
	for _, n := range p.needless {
		isNeedless[n.use], names[n.Name] = true, true
	}
	tested := map[Name]Reason{}
	for name := range names {
		tested[name] = p.file.Patches.testOf(name)
	}
	all := mentionsIn(p.before.text, names)
	p.traceByMarks(all)
	p.traceByLines(all)

	var traced []*mention
	text := newCutter(p.before.text)
	for _, m := range all {
		canGoFrom := func(place int) bool { return isNeedless[use{place, m.Name}] }
		if !slices.ContainsFunc(m.places, canGoFrom) {
			continue
		}
		if m.reason = tested[m.Name]; m.reason == "" {
			m.cuts, m.reason = text.cutsAt(m.Name, m.span)
		}
		if slices.ContainsFunc(m.places, func(place int) bool { return !canGoFrom(place) }) {
			m.reason = cmp.Or(m.reason, isNeededToo)
		}
		traced = append(traced, m)
	}
	return traced
}

// mentionsIn returns each mention of the names in order, which gives its id.
func mentionsIn(text string, names map[Name]bool) []*mention {
	var all []*mention
	for name := range names {
		for _, spelling := range name.spellings() {
			for _, at := range wordsIn(text, spelling) {
				all = append(all, &mention{Name: name, span: at})
			}
		}
	}
	slices.SortFunc(all, func(a, b *mention) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	for i, m := range all {
		m.id = i
	}
	return all
}

// spellings returns a name as kubelet takes it, and as an installer's key in camel case.
func (n Name) spellings() []string {
	if n.Gate != "" {
		return []string{n.Gate}
	}
	words := strings.Split(n.Flag, "-")
	camel := words[0]
	for _, word := range words[1:] {
		first := min(len(word), 1)
		camel += strings.ToUpper(word[:first]) + word[first:]
	}
	return slices.Compact([]string{n.Flag, strings.Join(words, "_"), camel})
}

// traceByMarks reads the file once with a mark on each mention, and sees in which places each mark turns up.
// A mention in a comment, or among another program's flags, turns up in none.
func (p *pass) traceByMarks(all []*mention) {
	text := p.before.text
	// A word that may steer the reading stays as it is, such as a key, a variable or the first line #cloud-config.
	marked := slices.DeleteFunc(slices.Clone(all), func(m *mention) bool {
		before := text[:m.start]
		isVerbatim := text[m.start:m.end] == cmp.Or(m.Gate, m.Flag) || strings.HasSuffix(before, "--")
		return !isVerbatim || strings.HasSuffix(before, "#") || strings.HasSuffix(before, "/")
	})
	probe := draftOf(changed(text, p.marks.after(marked)), p.file.Read)
	if len(probe.Places) != len(p.before.Places) {
		return
	}
	for place, facts := range probe.facts {
		for f, times := range facts {
			for _, id := range p.marks.in(f.Flag + f.Gate) {
				if id < len(all) { // an encoded text may hold anything
					all[id].places = append(all[id].places, slices.Repeat([]int{place}, times)...)
				}
			}
		}
	}
}

// traceByLines puts what no mark has accounted for down to the only mention on the line of its problem.
// That is for an installer's own key, which with a mark is no key at all.
func (p *pass) traceByLines(all []*mention) {
	type spot struct {
		line int
		Name
	}
	starts := lineStarts(p.before.text)
	isTraced, untraced := map[use]bool{}, map[spot][]*mention{}
	for _, m := range all {
		for _, place := range m.places {
			isTraced[use{place, m.Name}] = true
		}
		if m.places == nil {
			line, _ := slices.BinarySearch(starts, m.start+1)
			untraced[spot{line, m.Name}] = append(untraced[spot{line, m.Name}], m)
		}
	}
	for _, n := range p.needless {
		if there := untraced[spot{n.Line, n.Name}]; len(there) == 1 && !isTraced[n.use] {
			isTraced[n.use] = true
			there[0].places, there[0].isByLine = append(there[0].places, n.place), true
		}
	}
}

// marks are letters that a text lacks. A mention's mark is its id between two of those, after its name.
type marks string

func marksFor(text string) marks {
	letters := "zq"
	for strings.Contains(text, letters+"x") {
		letters += letters[1:]
	}
	return marks(letters + "x")
}

// at returns the change that puts a mark at an offset.
func (k marks) at(offset, id int) change {
	return change{span{offset, offset}, string(k) + strconv.Itoa(id) + string(k)}
}

// after returns the changes that put a mark on each of the mentions.
func (k marks) after(mentions []*mention) []change {
	var changes []change
	for _, m := range mentions {
		changes = append(changes, k.at(m.end, m.id))
	}
	return changes
}

// in returns the ids of the marks in a text.
func (k marks) in(text string) []int {
	var ids []int
	parts := strings.Split(text, string(k))
	for i := 1; i < len(parts); i += 2 {
		if id, err := strconv.ParseUint(parts[i], 10, 31); err == nil {
			ids = append(ids, int(id))
		}
	}
	return ids
}

// before returns a name without its mark.
func (k marks) before(name string) string {
	name, _, _ = strings.Cut(name, string(k))
	return name
}
