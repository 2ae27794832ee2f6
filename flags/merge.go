package flags

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Merge lays each set over those before it, as in Merge(defaults, provider, user).
//
// Labels, gates, thresholds and other maps merge by key, taints by key and
// effect, and sysctls as a union. Scalars and ordered lists are replaced. An
// empty value clears what the earlier layers had, and the result remembers that,
// so that Merge is associative. To see what was overridden, [Diff] a layer with
// the result.
func Merge(layers ...Set) Set {
	inner := make([]setting.Set, len(layers))
	for i, layer := range layers {
		inner[i] = layer.inner()
	}
	return setOf(setting.Merge(inner...))
}

// Override lays each set over those before it, flag by flag. A later layer's labels,
// or any other map, replace the earlier ones whole, where [Merge] combines them by key.
func Override(layers ...Set) Set {
	var result Set
	for _, layer := range layers {
		result = setOf(result.inner().Put(layer.inner()))
	}
	return result
}

// Replacing returns s as a layer whose values for the named flags replace those
// of earlier layers whole, where [Merge] would combine them by key. [Set.Check]
// warns of a name that is nearly, but not quite, a real flag's.
func (s Set) Replacing(names ...string) Set {
	named := foldNames(names)
	return setOf(s.warnOfNearMisses(unmatched(names), "nothing is replaced for it").Edit(func(g *setting.Given) bool {
		if g.Keyed() && named[chars.Fold(g.Name)] {
			g.Replaces = true
		}
		return true
	}))
}

// Forbid returns a [kubeletargs.Forbidden] error for each of the named flags that s
// has, such as those that an installer keeps for itself. A name that is nearly, but
// not quite, a real flag's would forbid nothing, and is a [kubeletargs.UnknownFlag]
// error. A set that has failed returns its error, since it may have lost a forbidden flag.
func (s Set) Forbid(names ...string) error {
	var r report.Report
	r.AddErr(s.Err(), kubeletargs.Source{})
	named := foldNames(names)
	found := map[string]bool{}
	for _, g := range s.inner().Given() {
		if folded := chars.Fold(g.Name); named[folded] {
			found[folded] = true
			r.Add(g.Locate(kubeletargs.Problem{Code: kubeletargs.Forbidden, Cause: "the flag may not be set here"}))
		}
	}
	for _, name := range unmatched(names) {
		if p, isNearMiss := nearMiss(name, "to forbid it forbids nothing"); isNearMiss && !found[chars.Fold(name)] {
			r.Add(p)
		}
	}
	return r.Err()
}

// nearMiss returns the problem of a name that is nearly, but not quite, a real flag's.
func nearMiss(name, consequence string) (p kubeletargs.Problem, isNearMiss bool) {
	name = setting.PlainName(name)
	if kubelet.ByFlag(name) != kubelet.None {
		return p, false
	}
	near := kubelet.NearestFlag(name, kubelet.AnyRelease).FlagName()
	p = kubeletargs.Problem{Code: kubeletargs.UnknownFlag, Flag: name, Fix: near}
	p.Cause = "no kubelet has this flag, so " + consequence
	if bare, _, hasValue := strings.Cut(name, "="); hasValue {
		p.Fix = bare
		p.Cause = "the name has a value after it, so " + consequence
		return p, true
	}
	if chars.Name.Span(name) < len(name) { // as when one string has several names
		p.Fix = ""
		p.Cause = "the name has other text after it, so " + consequence
		return p, true
	}
	return p, near != ""
}

// unmatched returns the names that match no real flag, even with any letter case and joints.
func unmatched(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		name = setting.PlainName(name)
		if kubelet.ByFlag(name) != kubelet.None {
			return true
		}
		return chars.Fold(kubelet.NearestFlag(name, kubelet.AnyRelease).FlagName()) == chars.Fold(name)
	})
}

// warnOfNearMisses returns s with a warning for each of the names that it lacks and that is nearly a real flag's.
func (s Set) warnOfNearMisses(names []string, consequence string) setting.Set {
	var b setting.Builder
	for _, name := range names {
		if p, isNearMiss := nearMiss(name, consequence); isNearMiss && s.inner().Find(setting.PlainName(name)) == nil {
			p.Warning = true
			b.Add(p)
		}
	}
	if b.Problems() == nil {
		return s.inner()
	}
	return setting.Merge(s.inner(), b.Finish())
}

// foldNames returns the names without their dashes, underscores and letter case.
func foldNames(names []string) map[string]bool {
	folded := map[string]bool{}
	for _, name := range names {
		if name == "-h" {
			name = kubelet.Help.FlagName()
		}
		folded[chars.Fold(name)] = true
	}
	return folded
}
