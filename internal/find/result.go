package find

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Unjudged returns the problems that belong to no place, as the target's waivers leave them.
// Finding no place is one of those, which no waiver lifts.
func (r Result) Unjudged(t check.Target) kubeletargs.Problems {
	problems := t.Apply(r.Problems)
	if len(r.Places) == 0 && problems.Err() == nil && !r.mayBeEmpty {
		return append(slices.Clip(problems), r.Nothing())
	}
	return problems
}

// Nothing returns the error of having found no place.
func (r Result) Nothing() kubeletargs.Problem {
	p := kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: kubeletargs.Source{File: r.Name}}
	p.Cause = "there are no kubelet settings here that can be judged"
	if r.format.Name != "" {
		p.Cause = "there are no kubelet settings here in the format " + r.format.Name
	}
	return p
}

// InOrder returns problems in order of file and line, each once.
func InOrder(problems kubeletargs.Problems) kubeletargs.Problems {
	problems = report.WithoutRepeats(problems)
	slices.SortStableFunc(problems, func(a, b kubeletargs.Problem) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return problems
}

// Only returns the one place that the result comes to, for a caller that needs one set of flags. Its
// reading has the problems that belong to no place, and an error if there is no place or they differ.
// With a format, the places that are not in that format are returned apart.
func (r Result) Only() (only Place, apart []Place) {
	var own []Place
	for _, place := range r.Places {
		if r.format.Name == "" || place.Format == cmp.Or(r.format.Holds, r.format.Name) {
			own = append(own, place)
		} else {
			apart = append(apart, place)
		}
	}
	problems := slices.Clone(r.Problems)
	if len(own) == 0 {
		if problems.Err() == nil {
			problems = append(problems, r.Nothing())
		}
		only.text = source.Open(source.File{Name: r.Name})[0]
		only.Reading.Problems = problems
		return only, apart
	}

	first := max(slices.IndexFunc(own, func(p Place) bool { return !p.IsEmpty }), 0)
	only = own[first]
	for i, other := range own {
		if i == first || other.IsEmpty && other.Reading.Preset.Applied == nil {
			continue
		}
		problems = append(problems, r.differences(only, other)...)
		only.guesses = slices.Concat(only.guesses, other.guesses)
		only.Reading.Add(installer.Reading{Preset: preset.Preset{Derived: other.Reading.Preset.Derived}})
	}
	only.Reading.Problems = slices.Concat(problems, only.Reading.Problems)
	return only, apart
}

// differences returns why one place cannot stand for another: the other's problems, and an error if their settings differ.
func (r Result) differences(one, other Place) kubeletargs.Problems {
	// A fault that kubelet starts with may yet be waived, and must not hide that they differ.
	lenient := check.Target{Waive: []kubeletargs.Code{kubeletargs.Strictness}}
	a, b := one.Set(), other.Set()
	problems := other.shown(b.Problems())
	filesA, filesB := a.Files(), b.Files()
	isSame := slices.EqualFunc(a.Given(), b.Given(), func(x, y setting.Given) bool { return x.Same(&y) })
	isSame = isSame && slices.Equal(one.Reading.Preset.Applied, other.Reading.Preset.Applied)
	if lenient.Forgive(a).Err() != nil || lenient.Forgive(b).Err() != nil || isSame && filesA.Fingerprint() == filesB.Fingerprint() {
		return problems
	}
	cause := fmt.Sprintf("%s gives other settings than %s:%d; ", other.Name, one.At.File, one.At.Line) +
		"only check without --merge takes several at once, so pick one for render, explain or diff with --place"
	if r.format.Choices != "" {
		cause += ", or choose with " + r.format.Choices
	}
	return append(slices.Clip(problems), kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: other.At, Cause: cause})
}

// LeftOut returns a warning for each of the places, which a caller that needs one set of flags does not use.
func LeftOut(places []Place) kubeletargs.Problems {
	var r report.Report
	for _, place := range places {
		r.Add(report.NotJudged(place.At, place.Name+" configures kubelet too, and is not among these flags"))
	}
	return r.Problems()
}
