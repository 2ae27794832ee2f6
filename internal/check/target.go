package check

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Target is a flags.Target, which documents it.
type Target struct {
	Version string
	Windows bool
	Partial bool
	Waive   []kubeletargs.Code
}

// Apply returns the problems as t's waivers leave them, and does not change its argument. A waived problem
// is left out, unless it is strict: kubelet then loses something, so it stays as a warning that is marked Waived.
//
// It lifts any error. For the problems of reading a set, of which some must stay, use [Target.Forgive].
func (t Target) Apply(problems kubeletargs.Problems) kubeletargs.Problems {
	if !slices.ContainsFunc(problems, t.Waives) {
		return problems
	}
	var kept kubeletargs.Problems
	for _, p := range problems {
		switch {
		case !t.Waives(p):
			kept = append(kept, p)
		case p.Strict:
			p.Warning, p.Waived = true, true
			kept = append(kept, p)
		}
	}
	return kept
}

// Waives reports whether one of t's waivers covers p. It is for sparing work; to accept a problem, use [Target.Apply].
func (t Target) Waives(p kubeletargs.Problem) bool {
	return slices.ContainsFunc(t.Waive, func(waiver kubeletargs.Code) bool {
		code, name, isNamed := strings.Cut(string(waiver), "=")
		coversCode := code == string(p.Code) || code == string(kubeletargs.Strictness) && p.Strict
		return coversCode && (!isNamed || goesBy(p, name))
	})
}

// goesBy reports whether a name is that of p's key, field or flag or, if it has none of these, of its file.
func goesBy(p kubeletargs.Problem, name string) bool {
	switch {
	case name == "":
		return false
	case ownKey(p) == "" && p.Field == "" && p.Flag == "":
		return name == p.Key || p.File != "" && path.Clean(name) == path.Clean(p.File)
	}
	return name == p.Key || name == p.Field || p.Flag != "" && setting.PlainName(name) == p.Flag
}

// ownKey returns p's key, unless that is the one which all placeholders share.
func ownKey(p kubeletargs.Problem) string {
	if p.Key == report.Placeholder && p.Code == kubeletargs.Unresolved {
		return ""
	}
	return p.Key
}

// Forgive returns the problems of reading a set as t's waivers leave them. Only an
// error that is merely strict can be waived, since only then does the set hold what
// kubelet would make of the input. It becomes a warning.
func (t Target) Forgive(s setting.Set) kubeletargs.Problems { return t.forgive(t.graded(s)) }

// Forgiven returns s with the problems of [Target.Forgive] in place of its own.
func (t Target) Forgiven(s setting.Set) setting.Set {
	return s.WithProblems(func(kubeletargs.Problems) kubeletargs.Problems { return t.Forgive(s) })
}

func (t Target) forgive(problems kubeletargs.Problems) kubeletargs.Problems {
	if t.Waive == nil {
		return problems
	}
	var kept kubeletargs.Problems
	for i, p := range problems {
		if p.Strict || p.Warning {
			kept = append(kept, t.Apply(problems[i:i+1])...)
		} else {
			kept = append(kept, p)
		}
	}
	return kept
}
