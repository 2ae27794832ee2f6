package flags

import (
	"strconv"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
)

// A Target is the kubelet that a set is meant for.
type Target struct {
	// Version is a release, such as "1.34" or "v1.34.3-eks-1". If it is empty, a
	// set is refused only if all the [Releases] refuse it. For a version outside
	// them the nearest one's rules apply, and an unknown flag or gate is a warning.
	Version string

	// Windows selects the Windows kubelet, which has a few flags of its own and
	// lacks some of Linux's flags and rules.
	Windows bool

	// Partial says that the set adds to other flags, such as an installer's. A
	// rule that those could satisfy is then a warning, as it is where the set
	// names a config file that could.
	Partial bool

	// Waive lists the codes that [Set.Check] leaves out, for a fork of kubelet
	// that has flags, gates or labels of its own.
	Waive []kubeletargs.Code
}

// Releases returns the kubelet releases whose flags, gates and rules are known, oldest first.
func Releases() []string {
	var names []string
	for minor := catalog.Oldest; minor <= catalog.Newest; minor++ {
		names = append(names, releaseName(minor))
	}
	return names
}

func releaseName(minor int) string { return "1." + strconv.Itoa(minor) }
