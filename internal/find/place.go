package find

import (
	"cmp"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/installer"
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

	isOfFolder bool // the caller did not name its file, which may be some program's template
	isPiece    bool // as a [source.Literal] may be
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
func (p Place) Set() setting.Set {
	if p.Loss != nil && !p.Loss.Warning { // a waiver lets the set be used as what kubelet gets
		return p.setOf(installer.Reading{})
	}
	return p.setOf(p.Reading)
}

// IsGuessed reports whether [Place.Set] may have a value that the node does not get.
func (p Place) IsGuessed() bool { return len(p.guesses) > 0 }

func (p Place) setOf(reading installer.Reading) setting.Set {
	if p.Loss != nil && !p.IsEmpty {
		reading.Problems = append(slices.Clip(reading.Problems), *p.Loss)
	}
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
	problems := p.problems(t, over)
	if p.isOfFolder {
		doubtBlanks(problems)
	}
	return p.shown(report.WithoutRepeats(problems))
}

func (p Place) problems(t check.Target, over setting.Set) kubeletargs.Problems {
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
		if needsMore := problem.Code == kubeletargs.Conflict || problem.Code == kubeletargs.NeedsGate; needsMore && p.isPiece {
			problems[i].Warning, problems[i].Strict = true, false // since another piece may mend it
		}
		// In a patch, the name of a flag is typed in the path, and its value under that.
		isOfName := problem.Code == kubeletargs.UnknownFlag || problem.Code == kubeletargs.RemovedFlag
		if line := p.keyLines[problem.Line]; isOfName && line > 0 {
			problems[i].Line = line
		}
	}
	return problems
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
