package find

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A Place is one thing that configures a kubelet, and is judged alone.
type Place struct {
	installer.Place
	// IsAllOfFile says that it is the whole of a file in a format that holds nothing else.
	IsAllOfFile bool

	text     source.Text    // whose tokens it may have
	guesses  []source.Guess // about its lines
	keyLines map[int]int    // as in a [source.Patch]
}

// Target returns t as it holds for the place.
func (p Place) Target(t check.Target) check.Target {
	t.Version = cmp.Or(t.Version, p.Release)
	t.Partial = t.Partial || !p.IsWhole
	t.Windows = t.Windows || p.Windows || p.Reading.Windows
	return t
}

// Set returns what the place gives kubelet, as far as that is known. Its values may have
// placeholders, and may be those of a variable's default or of any branch of a template.
func (p Place) Set() setting.Set { return p.setOf(p.Reading) }

func (p Place) setOf(reading installer.Reading) setting.Set {
	for _, guess := range p.guesses {
		if guess.Kind == source.Gap {
			reading.Problems = append(slices.Clip(reading.Problems), report.StandsFor(p.lineOf(guess), "whole lines"))
		}
	}
	return setting.Merge(p.Under, reading.For(p.Release).Flags(p.text.Mask()))
}

func (p Place) lineOf(guess source.Guess) kubeletargs.Source {
	return kubeletargs.Source{File: p.At.File, Line: guess.Line}
}

// Judge returns the problems of the place, with other flags over its own, for the target as the caller gave it.
func (p Place) Judge(t check.Target, over setting.Set) kubeletargs.Problems {
	var problems kubeletargs.Problems
	for _, reading := range p.readings() {
		in := check.Input{Flags: setting.Merge(p.setOf(reading), over), Target: p.Target(t), Conditional: isConditional(p.guesses)}
		problems = append(problems, check.Run(in)...)
	}
	for i, problem := range problems {
		isOfCallersTarget := problem.Code == kubeletargs.InvalidTarget && t.Version != ""
		if problem.Source == (kubeletargs.Source{}) && !isOfCallersTarget {
			problems[i].Source = p.At
		}
		// In a patch, the name of a flag is typed in the path, and its value under that.
		isOfName := problem.Code == kubeletargs.UnknownFlag || problem.Code == kubeletargs.RemovedFlag
		if line := p.keyLines[problem.Line]; isOfName && line > 0 {
			problems[i].Line = line
		}
	}
	return p.shown(WithoutRepeats(problems))
}

// readings returns the place's reading. A template may write any few of its flags, so there each is a reading of its own.
func (p Place) readings() []installer.Reading {
	if !isConditional(p.guesses) {
		return []installer.Reading{p.Reading}
	}
	const most = 200 // flags, which is more than kubelet has; any others stay together
	rest := p.Reading
	known, unknown := rest.Arguments(p.text.Mask())
	alone := known[:min(len(known), most)]
	rest.Words, rest.Clashes = slices.Concat(slices.Concat(known[len(alone):]...), unknown), nil
	readings := []installer.Reading{rest}
	for _, words := range alone {
		readings = append(readings, installer.Reading{Words: words})
	}
	return readings
}

// shown returns problems of the place as people may see them.
func (p Place) shown(problems kubeletargs.Problems) kubeletargs.Problems {
	problems = installer.Unmasked(problems, p.text.Mask())
	if p.IsSecret {
		return concealed(problems)
	}
	return problems
}

// concealed returns problems without all that they repeat of a Secret, but for the
// names of kubelet's settings and those of their values that are not secret.
func concealed(problems kubeletargs.Problems) kubeletargs.Problems {
	isSetting := func(name string) bool {
		return kubelet.ByFlag(strings.TrimPrefix(name, "--")) != kubelet.None || kubelet.ByField(name) != kubelet.None
	}
	problems = slices.Clone(problems)
	for i, p := range problems {
		p.Path = ""
		isKnown := isSetting(p.Flag) || isSetting(p.Field)
		if !isKnown {
			p.Flag, p.Field = "", ""
		}
		if !isKnown || p.Code == kubeletargs.InvalidKey || p.Code == kubeletargs.UnknownGate {
			fix, _, _ := strings.Cut(p.Fix, "=")
			if p = report.Guard(p, "", false); isSetting(fix) {
				p.Fix = fix
			}
		}
		problems[i] = p
	}
	return problems
}

// Likely returns the set that the place gives kubelet if nothing sets its variables, for a caller that needs its
// values. If a placeholder or a template's conditions decide those, the set has failed, with errors of the given code.
func (p Place) Likely(code kubeletargs.Code) setting.Set {
	set := p.Set()
	var doubts report.Report
	for _, g := range set.Given() {
		if g.Open() { // whose placeholder no one may take for its value
			doubts.Add(g.Locate(kubeletargs.Problem{Code: code, Cause: "the value is filled in later, so it can only be checked"}))
		}
	}
	if slices.ContainsFunc(p.guesses, func(g source.Guess) bool { return g.Kind == source.Directive }) {
		doubts.Add(kubeletargs.Problem{Code: code, Source: p.At, Cause: "this is a template with conditions, so it can only be checked"})
	}
	if p.IsSecret { // or else the set would show an unknown flag's name
		doubts.AddErr(p.concealedErrors().Err(), kubeletargs.Source{})
	}
	if doubts.Failed() {
		return setting.Failed(p.shown(doubts.Problems()))
	}
	return set.Forgiven(p.shown)
}

// Exact is [Place.Likely] for a caller that would write or compare the set. It also has an error for each default
// that was taken, and for each placeholder that stands for more flags. Those are strict, and so can be waived.
func (p Place) Exact(code kubeletargs.Code) setting.Set {
	return p.Likely(code).Forgiven(func(problems kubeletargs.Problems) kubeletargs.Problems {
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
		return WithoutRepeats(append(problems, p.shown(defaults.Problems())...))
	})
}

// concealedErrors returns the errors of a place in a Secret that are about none of kubelet's settings.
func (p Place) concealedErrors() kubeletargs.Problems {
	return slices.DeleteFunc(p.Judge(check.Target{}, setting.Set{}), func(problem kubeletargs.Problem) bool {
		return problem.Warning || problem.Flag != "" || problem.Field != ""
	})
}

// UnknownKeys returns the arguments that the installer makes of the user's other keys, as far as they have placeholders.
func (p Place) UnknownKeys() []kubeletargs.Word {
	isKnown := func(w kubeletargs.Word) bool { return !p.text.Mask().Hides(w.Text) }
	return slices.DeleteFunc(slices.Clone(p.Reading.Preset.Derived), isKnown)
}

// WithoutRepeats keeps the first of equal problems.
func WithoutRepeats(problems kubeletargs.Problems) kubeletargs.Problems {
	seen := map[kubeletargs.Problem]bool{}
	return slices.DeleteFunc(problems, func(p kubeletargs.Problem) bool {
		isRepeat := seen[p]
		seen[p] = true
		return isRepeat
	})
}
