package find

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file gives a place's values to a caller that wants more than a verdict. [Place.Likely] is safe to show, and only
// [Place.Exact] is safe to write or compare.

// Likely returns the set that the place gives kubelet if nothing sets its variables, for a caller that needs its
// values. If a placeholder or a template's conditions decide those, the set has failed, with errors of the given code.
func (p Place) Likely(code kubeletargs.Code) setting.Set {
	var doubts report.Report
	for _, problem := range p.openValues(code) {
		doubts.Add(problem)
	}
	return p.setUnless(doubts, code)
}

// openValues returns a problem for each flag and each field at the top that has a placeholder, which no one may take for its value.
func (p Place) openValues(code kubeletargs.Code) (problems kubeletargs.Problems) {
	set := p.Set()
	open := kubeletargs.Problem{Code: code, Cause: "the value is filled in later, so it can only be checked"}
	for _, g := range set.Given() {
		if g.Open() {
			problems = append(problems, g.Locate(open))
		}
	}
	files := set.Files()
	for _, file := range files.All() {
		for _, field := range file.Root.Children {
			if hasPlaceholder(field, file.Mask) {
				open.Source, open.Field = kubeletargs.Source{File: file.Root.File, Line: field.Line}, report.KeyName(field.Key)
				problems = append(problems, open)
			}
		}
	}
	return problems
}

// setUnless returns the place's set, which has failed if there are doubts, or if it is not one that may be shown.
func (p Place) setUnless(doubts report.Report, code kubeletargs.Code) setting.Set {
	if slices.ContainsFunc(p.guesses, func(g source.Guess) bool { return g.Kind == source.Directive }) {
		doubts.Add(kubeletargs.Problem{Code: code, Source: p.At, Cause: "this is a template with conditions, so it can only be checked"})
	}
	if p.IsSecret { // or else the set would show an unknown flag's name
		doubts.AddErr(p.concealedErrors().Err(), kubeletargs.Source{})
	}
	if doubts.Failed() {
		return setting.Failed(p.shown(doubts.Problems()))
	}
	return p.Set().WithProblems(p.shown)
}

func hasPlaceholder(n document.Node, mask *hole.Mask) bool {
	inChild := func(child document.Node) bool { return hasPlaceholder(child, mask) }
	return mask.Hides(n.Key) || mask.Hides(n.Text) || slices.ContainsFunc(n.Children, inChild)
}

// Exact is [Place.Likely] for a caller that would write or compare the set. It also has an error for each default
// that was taken, and for each placeholder that stands for more flags. Those are strict, and so can be waived.
func (p Place) Exact(code kubeletargs.Code) setting.Set { return p.exactly(p.Likely(code), code) }

// ExactBut is [Place.Exact] for a caller that leaves out the flags and fields whose values have
// placeholders. It must show none of those. The problems name them.
func (p Place) ExactBut(code kubeletargs.Code) (setting.Set, kubeletargs.Problems) {
	return p.exactly(p.setUnless(report.Report{}, code), code), p.shown(p.openValues(code))
}

func (p Place) exactly(set setting.Set, code kubeletargs.Code) setting.Set {
	return set.WithProblems(func(problems kubeletargs.Problems) kubeletargs.Problems {
		problems = slices.Clone(problems)
		for i, problem := range problems {
			if problem.Key == report.Placeholder && problem.Code == kubeletargs.Unresolved {
				problems[i].Code, problems[i].Warning, problems[i].Strict = code, false, true
			}
		}
		var defaults report.Report
		for _, guess := range p.guesses {
			if guess.Kind == source.Default {
				cause := "the variable " + report.Quote(guess.Name) + " has its default only if nothing sets it, so its value is not known"
				defaults.Add(kubeletargs.Problem{Code: code, Strict: true, Source: p.lineOf(guess), Key: guess.Name, Cause: cause})
			}
		}
		return report.WithoutRepeats(append(problems, p.shown(defaults.Problems())...))
	})
}

// UnknownKeys returns the arguments that the installer makes of the user's other keys, as far as they have placeholders.
func (p Place) UnknownKeys() []kubeletargs.Word {
	isKnown := func(w kubeletargs.Word) bool { return !p.text.Mask().Hides(w.Text) }
	return slices.DeleteFunc(slices.Clone(p.Reading.Preset.Derived), isKnown)
}
