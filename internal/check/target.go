package check

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Target is a flags.Target, which documents it.
type Target struct {
	Version string
	Windows bool
	Partial bool
	Waive   []kubeletargs.Code
}

// Waives reports whether one of t's waivers covers p.
func (t Target) Waives(p kubeletargs.Problem) bool {
	return slices.ContainsFunc(t.Waive, func(waiver kubeletargs.Code) bool {
		code, name, isNamed := strings.Cut(string(waiver), "=")
		coversCode := code == string(p.Code) || code == string(kubeletargs.Strictness) && p.Strict
		coversName := !isNamed || name != "" && (name == p.Key || name == p.Field || setting.PlainName(name) == p.Flag)
		return coversCode && coversName
	})
}

// Forgive returns the problems of reading a set as t's waivers leave them. Only an
// error that is merely strict can be waived, since only then does the set hold what
// kubelet would make of the input. It becomes a warning.
func (t Target) Forgive(s setting.Set) kubeletargs.Problems { return t.forgive(t.graded(s)) }

// Forgiven returns s with the problems of [Target.Forgive] in place of its own.
func (t Target) Forgiven(s setting.Set) setting.Set {
	return s.Forgiven(func(kubeletargs.Problems) kubeletargs.Problems { return t.Forgive(s) })
}

func (t Target) forgive(problems kubeletargs.Problems) kubeletargs.Problems {
	if t.Waive == nil {
		return problems
	}
	var kept kubeletargs.Problems
	for _, p := range problems {
		switch waived := t.Waives(p); {
		case waived && p.Strict:
			p.Warning = true
		case waived && p.Warning:
			continue
		}
		kept = append(kept, p)
	}
	return kept
}
