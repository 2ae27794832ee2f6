// Package kubelet holds the facts about kubelet: a catalogue that is generated
// from the real programs, and a hand-written row for each setting that needs more.
// A release is named by its minor number.
package kubelet

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const (
	// Oldest is the first release that the catalogue describes.
	Oldest = 29
	// Ancient stands for all the releases before [Oldest], of which only names are known.
	Ancient = Oldest - 1
)

// A Span is a run of releases, with both ends included.
type Span struct{ Since, Until int }

// Has reports whether the release is in s.
func (s Span) Has(release int) bool { return s.Since <= release && release <= s.Until }

// Nearest returns the release of the catalogue that is closest to the given one.
func Nearest(release int) int { return min(max(release, Oldest), Newest) }

// ReleaseName returns "1.34" for 34.
func ReleaseName(release int) string { return "1." + strconv.Itoa(release) }

// ParseRelease returns the 34 of "v1.34.3-eks-1".
func ParseRelease(version string) (int, error) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(version, "v"), "1.")
	if end := strings.IndexAny(rest, ".-+"); end >= 0 {
		rest = rest[:end]
	}
	minor, err := strconv.ParseUint(rest, 10, 16)
	switch {
	case !ok || err != nil:
		return 0, report.Errorf(kubeletargs.InvalidTarget, "kubelet version %s is not like 1.34 or v1.34.3", report.Quote(version))
	case minor < 10:
		return 0, report.Errorf(kubeletargs.InvalidTarget, "kubelet version %s is too old; YAML turns an unquoted 1.30 into 1.3", report.Quote(version))
	}
	return int(minor), nil
}
