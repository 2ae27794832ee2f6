package upgrade

import (
	"cmp"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Plan is what an upgrade to one release comes to.
type Plan struct {
	To int // the minor number of that release

	places   []Label
	problems kubeletargs.Problems
	nothing  kubeletargs.Problems // of the inputs that have no place
	affected map[Change][]Affected
	unplaced []Label // the places whose release is not known
	ancient  []Label // those whose release is older than the catalogue
	ahead    []Label // those whose release is later than To
}

// An Affected is a place that relies on what changes.
type Affected struct {
	Label
	// Unseen says that flags or a file that were not shown may give the setting, which then does not change.
	Unseen bool `json:"unseen,omitempty"`
}

// An Effect is a change, and the places that it affects.
type Effect struct {
	Change
	Places []Affected `json:"places"`
}

// Add adds an input, as it was read for the releases of today and for the later one.
func (p *Plan) Add(today, later Found) {
	p.problems = append(p.problems, later.Problems...)
	p.nothing = append(p.nothing, later.Nothing...)
	// A label may stand for several places, as for the branches of a template. They come in
	// the same order for each release. A template that machines of two releases share is there twice today.
	counterparts := map[Label][]Place{}
	for _, place := range later.Places {
		counterparts[place.Label] = append(counterparts[place.Label], place)
	}
	type run struct {
		Label
		release string
	}
	seen := map[run]int{}
	earlier := map[Label][][]Place{}
	for _, place := range today.Places {
		r := run{place.Label, place.Target.Version}
		if earlier[place.Label] == nil {
			earlier[place.Label] = make([][]Place, len(counterparts[place.Label]))
		}
		if slots := earlier[place.Label]; len(slots) > 0 {
			i := min(seen[r], len(slots)-1)
			slots[i] = append(slots[i], place)
		}
		seen[r]++
	}
	next := map[Label]int{}
	for _, place := range later.Places {
		var before []Place
		if slots := earlier[place.Label]; slots != nil {
			before = slots[next[place.Label]]
		}
		next[place.Label]++
		p.addPlace(before, place)
	}
}

// addPlace adds a place, with what it is today for each release that it serves.
func (p *Plan) addPlace(today []Place, later Place) {
	p.places = append(p.places, later.Label)
	isOld := map[gist]bool{}
	for _, before := range today {
		from, err := kubelet.ParseRelease(before.Target.Version)
		if err != nil {
			p.unplaced = append(p.unplaced, later.Label)
			continue
		}
		if from < kubelet.Oldest {
			p.ancient = append(p.ancient, later.Label)
		}
		if from > p.To {
			p.ahead = append(p.ahead, later.Label)
		}
		for _, problem := range before.Problems {
			isOld[gistOf(problem)] = true
		}
		if from < p.To {
			p.addChanges(before, later)
		}
	}
	for _, problem := range later.Problems {
		// What could not be judged is a gap in the plan. Any other old warning is for check to give.
		isNews := !isOld[gistOf(problem)] && problem.Code != kubeletargs.GoingAway
		isGap := problem.Code == kubeletargs.Unresolved || problem.Code == kubeletargs.InvalidTarget
		if !problem.Warning || isNews || isGap {
			p.problems = append(p.problems, problem)
		}
	}
}

func (p *Plan) addChanges(today, later Place) {
	if p.affected == nil {
		p.affected = map[Change][]Affected{}
	}
	for change, isUnseen := range changes(today.table(), later.table()) {
		p.affected[change] = append(p.affected[change], Affected{Label: later.Label, Unseen: isUnseen})
	}
}

// unique returns the first of each item. Inputs may overlap, and a label may stand for several places.
func unique[T comparable](list []T) []T { return report.WithoutRepeats(slices.Clone(list)) }

// Places returns each place once.
func (p *Plan) Places() []Label { return unique(p.places) }

// Problems returns the errors of the later release, its new warnings, and a warning for each gap in the plan.
func (p *Plan) Problems() kubeletargs.Problems {
	oldest := kubelet.ReleaseName(kubelet.Oldest)
	nothing := slices.Clone(p.nothing)
	for i := range nothing {
		nothing[i].Warning = len(p.places) > 0 // beside other inputs, one may be there only for its patches
	}
	return slices.Concat(p.problems, nothing,
		gaps(p.unplaced, "it names no release, so what changes for it is not listed; give --from"),
		gaps(p.ancient, "the defaults before "+oldest+" are not known, so only the changes since then are listed"),
		gaps(p.ahead, "it names a release after "+kubelet.ReleaseName(p.To)+", so this is a downgrade, whose changes are not listed"))
}

func gaps(places []Label, cause string) kubeletargs.Problems {
	var warnings kubeletargs.Problems
	for _, place := range unique(places) {
		at := kubeletargs.Source{File: place.File, Line: place.Line}
		gap := kubeletargs.Problem{Code: kubeletargs.Unresolved, Warning: true, Source: at, Cause: cause}
		warnings = append(warnings, gap)
	}
	return warnings
}

// Effects returns each change once: first those of settings, and then those of gates, in order of name.
func (p *Plan) Effects() []Effect {
	effects := make([]Effect, 0, len(p.affected))
	for change, places := range p.affected {
		effects = append(effects, Effect{Change: change, Places: unique(places)})
	}
	slices.SortFunc(effects, func(a, b Effect) int {
		return cmp.Or(cmp.Compare(a.Gate, b.Gate), cmp.Compare(a.String(), b.String()))
	})
	return effects
}
