package flags

import (
	"iter"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Merge lays each set over those before it, as in Merge(defaults, provider, user).
//
// Labels, gates, thresholds and other maps merge by key, taints by key and
// effect, and sysctls as a union. Scalars and ordered lists are replaced. An
// empty value clears what the earlier layers had, and the result remembers that,
// so that Merge is associative. To see what was overridden, [Diff] a layer with
// the result.
func Merge(layers ...Set) Set {
	var merged Set
	var r report.Report
	for _, layer := range layers {
		merged.entries = append(merged.entries, layer.entries...)
		merged.warnings = append(merged.warnings, layer.warnings...)
		r.AddErr(layer.Err(), kubeletargs.Source{})
	}
	merged.problems = r.Problems()
	merged.entries = combine(merged.entries, func(layers []entry) entry {
		top := layers[len(layers)-1]
		if g := top.keys(); g != nil {
			var values []string
			for _, e := range layers {
				if e.clears {
					values, top.clears = values[:0], true
				}
				values = append(values, e.value)
			}
			top.value = mergeItems(g, values)
		}
		return top
	})
	return merged
}

// keys returns the grammar of a flag whose items merge and compare by key, or nil.
func (f flag) keys() *list.Grammar {
	if g := f.grammar.items(); g != nil && g.Keyed() {
		return g
	}
	return nil
}

// Replacing returns s as a layer whose values for the named flags replace those
// of earlier layers whole, where [Merge] would combine them by key.
func (s Set) Replacing(names ...string) Set {
	s.entries = slices.Clone(s.entries)
	for e := range s.named(names) {
		e.clears = true
	}
	return s
}

// Forbid returns a [kubeletargs.Forbidden] error for each of the named flags
// that s has, such as those that an installer keeps for itself.
func (s Set) Forbid(names ...string) error {
	var r report.Report
	for e := range s.named(names) {
		p := kubeletargs.Problem{Code: kubeletargs.Forbidden, Flag: e.name, Cause: "the flag may not be set here"}
		e.locate(&p)
		r.Add(p)
	}
	return r.Err()
}

// named returns the entries that the names denote, whatever their dashes,
// underscores and letter case.
func (s Set) named(names []string) iter.Seq[*entry] {
	folded := map[string]bool{}
	for _, name := range names {
		if name == "-h" {
			name = "help"
		}
		folded[chars.Fold(name)] = true
	}
	return func(yield func(*entry) bool) {
		for i := range s.entries {
			if folded[chars.Fold(s.entries[i].name)] && !yield(&s.entries[i]) {
				return
			}
		}
	}
}
