package upgrade

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

// This file judges cuts, by reading the file back.

// A fault is a way in which some cuts do more than remove their flags and gates.
type fault struct {
	reason   Reason
	cause    string     // of the new problem, if that is the reason
	suspects []*mention // at least one of whose cuts is to blame
	// isCertain says that the reason is no matter of which cut was chosen, and so is the one to give.
	isCertain bool
}

// try returns the draft that the accepted cuts and those of a batch leave, or else the faults of the batch.
func (p *pass) try(batch []*mention) (draft, []fault) {
	all := slices.Concat(p.accepted, batch)
	text := changed(p.before.text, changesOf(all))
	var next draft
	faults := p.faultsInYAML(all, text)
	if objection := p.file.Units.objectionToEdit(p.before.text, text); objection != "" {
		faults = []fault{{reason: objection}}
	}
	if faults == nil {
		next = draftOf(text, p.file.Read)
		faults = p.faultsInPlaces(all, next)
	}

	isOnTrial := map[*mention]bool{}
	for _, m := range batch {
		isOnTrial[m] = true
	}
	for i, f := range faults {
		faults[i].suspects = slices.DeleteFunc(slices.Clone(f.suspects), func(m *mention) bool { return !isOnTrial[m] })
		if len(faults[i].suspects) == 0 { // some cut has harmed another part of the file
			return draft{}, []fault{{reason: f.reason, cause: f.cause, suspects: batch}}
		}
	}
	return next, faults
}

// faultsInPlaces compares each place with what the cuts of the mentions have left of it.
func (p *pass) faultsInPlaces(mentions []*mention, next draft) []fault {
	cutFrom := make([][]*mention, len(p.before.Places))
	for _, m := range mentions {
		for _, place := range slices.Compact(slices.Clone(m.places)) {
			cutFrom[place] = append(cutFrom[place], m)
		}
	}
	if problem, isNew := newProblem(p.before.Problems, next.Problems); isNew {
		return []fault{{reason: bringsProblem, cause: problem.Cause}}
	}

	var faults []fault
	left, gone := 0, len(p.before.Places)-len(next.Places)
	for i, place := range p.before.Places {
		before, suspects := p.before.facts[i], cutFrom[i]
		isThereEmpty := left < len(next.Places) && next.Places[left].Name == place.Name && len(next.facts[left]) == 0
		now, after := Place{Label: place.Label}, facts{}
		isSound := true
		switch {
		// A call such as "k3s agent" is no place once it has lost its only flag. No other place may go.
		case gone > 0 && !isThereEmpty && suspects != nil && before.areAllOf(suspects):
			gone, isSound = gone-1, p.takeWholeValues(suspects, before)
		case left == len(next.Places):
			return []fault{{reason: changesSettings}}
		default:
			now, after = next.Places[left], next.facts[left]
			left++
		}
		isEmptied := suspects != nil && len(now.Set.Given()) == 0
		if objection := p.file.Units.objection(place); isEmptied && objection != "" {
			faults = append(faults, fault{reason: objection, suspects: suspects, isCertain: true})
		} else if !isSound || now.Name != place.Name || !place.losesOnly(suspects, before, after) {
			faults = append(faults, fault{reason: changesSettings, suspects: suspects})
		} else if problem, isNew := newProblem(place.Problems, now.Problems); isNew {
			faults = append(faults, fault{reason: bringsProblem, cause: problem.Cause, suspects: suspects})
		}
	}
	if gone != 0 {
		return []fault{{reason: changesSettings}}
	}
	return faults
}

// areAllOf reports whether the mentions give all of the facts.
func (f facts) areAllOf(mentions []*mention) bool {
	spare := map[Name]int{}
	for _, m := range mentions {
		spare[m.Name]++
	}
	for one, times := range f {
		if spare[one.Name] -= times; spare[one.Name] < 0 {
			return false
		}
	}
	return true
}

// takeWholeValues reports whether the cut of each mention holds its value. A place that has gone would not show what is left of one.
func (p *pass) takeWholeValues(mentions []*mention, before facts) bool {
	for _, m := range mentions {
		taken := p.before.text[m.cuts[0].start:m.cuts[0].end]
		for f := range before {
			if f.Name == m.Name && !strings.Contains(taken, f.value) {
				return false
			}
		}
	}
	return true
}

// losesOnly reports whether the place says what it did, less the names of the mentions where those can go.
func (p Place) losesOnly(mentions []*mention, before, after facts) bool {
	losses := map[Name]int{}
	for _, m := range mentions {
		losses[m.Name] = 0
	}
	for _, some := range [...]facts{before, after} { // a repeat may come to light with another value
		for f := range some {
			if _, isCut := losses[f.Name]; before[f] != after[f] && (!isCut || !p.canGo(f)) {
				return false
			}
		}
	}
	for f, times := range before {
		losses[f.Name] += times
	}
	for f, times := range after {
		losses[f.Name] -= times
	}
	// A mention whose mark turned up is kubelet's, though a later one may hide it.
	return !slices.ContainsFunc(mentions, func(m *mention) bool { return m.isByLine && losses[m.Name] <= 0 })
}

// newProblem returns the first problem that was not there before. That of a removed
// flag or gate does not count, since it was there if the facts are the same, past the limit of a report.
func newProblem(before, after kubeletargs.Problems) (first kubeletargs.Problem, isNew bool) {
	known := map[gist]bool{}
	for _, p := range before {
		known[gistOf(p)] = true
	}
	for _, p := range after {
		if _, isRemoval := removedBy(p); !known[gistOf(p)] && !isRemoval {
			return p, true
		}
	}
	return kubeletargs.Problem{}, false
}
