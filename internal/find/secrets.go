package find

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// concealed returns problems without all that they repeat of a Secret, but for the
// names of kubelet's settings and those of their values that are not secret.
func concealed(problems kubeletargs.Problems) kubeletargs.Problems {
	problems = slices.Clone(problems)
	for i, p := range problems {
		p.Path = ""
		isKnown := isSetting(p.Flag) || isSetting(p.Field)
		if !isKnown {
			p.Flag, p.Field = "", ""
		}
		if !isKnown || hasForeignKey(p) {
			fix, _, _ := strings.Cut(p.Fix, "=")
			if p = report.Guard(p, "", false); isSetting(fix) {
				p.Fix = fix
			}
		}
		problems[i] = p
	}
	return problems
}

func isSetting(name string) bool {
	return kubelet.ByFlag(strings.TrimPrefix(name, "--")) != kubelet.None || kubelet.ByField(name) != kubelet.None
}

// hasForeignKey reports whether a problem is about a key of a map that is none of kubelet's.
func hasForeignKey(p kubeletargs.Problem) bool {
	of := cmp.Or(kubelet.ByFlag(p.Flag), kubelet.ByField(p.Field))
	return p.Code == kubeletargs.InvalidKey || p.Code == kubeletargs.UnknownGate || p.Key != "" && !of.IsPublic(p.Key, "")
}

// concealedErrors returns the errors of a place in a Secret that are about a name which is none of kubelet's.
func (p Place) concealedErrors() kubeletargs.Problems {
	return concealed(slices.DeleteFunc(p.problems(check.Target{}, setting.Set{}), func(problem kubeletargs.Problem) bool {
		return problem.Warning || (isSetting(problem.Flag) || isSetting(problem.Field)) && !hasForeignKey(problem)
	}))
}
