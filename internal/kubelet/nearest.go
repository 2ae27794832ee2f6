package kubelet

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// AnyRelease stands for whichever release from [Oldest] on.
const AnyRelease = 0

// NearestFlag returns the setting whose flag, in a release, the name misspells or
// is the config field of. It returns [None] if no flag is close.
func NearestFlag(name string, release int) Setting {
	var names []string
	for s := range WithFlags() {
		if s.Flag(release) == nil && (release != AnyRelease || s.FlagSpan().Until == Ancient) {
			continue
		}
		if s.IsSpelt(name) {
			return s
		}
		names = append(names, s.FlagName())
	}
	return ByFlag(report.Nearest(name, slices.Values(names)))
}

// IsSpelt reports whether name is that of s's flag or field, but for letter case and hyphens.
func (s Setting) IsSpelt(name string) bool {
	folded := chars.Fold(name)
	return folded != "" && (folded == chars.Fold(s.FlagName()) || strings.EqualFold(folded, s.FieldPath()))
}

// NearestGate returns the name of the release's gate that the name misspells, or "".
func NearestGate(name string, release int) string {
	return report.Nearest(name, slices.Values(GateNames(release)))
}

// GateNames returns the names of a release's gates.
func GateNames(release int) []string {
	var names []string
	for i := range Gates {
		if Gates[i].At(release) != Absent {
			names = append(names, Gates[i].Name)
		}
	}
	return names
}
