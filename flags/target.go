package flags

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// A Target is the kubelet that a set is meant for.
type Target struct {
	// Version is a release, such as "1.34" or "v1.34.3-eks-1". If it is empty, a
	// set is refused only if all the [Releases] refuse it. A version outside them
	// gets a warning. A later one is judged by the newest rules, and an earlier one
	// only by the rules that it is known to have; for both, an unknown flag or gate
	// is a warning.
	Version string

	// Windows selects the Windows kubelet, which has a few flags of its own and
	// lacks some of Linux's flags and rules.
	Windows bool

	// Partial says that the set adds to other flags, such as an installer's. A
	// rule that those could satisfy is then a warning, as it is where the set
	// names a config file that could.
	Partial bool

	// Waive lists the problems to accept, as for a fork of kubelet that has flags, gates
	// or labels of its own. A waiver is a code, or a code for one name, as in
	// kubeletargs.RemovedFlag.For("pod-infra-container-image"). The name is that of a flag,
	// a field or a key or, for a problem that has none of these, of its file. A waiver holds
	// for every call that takes the target. A waiver whose name looks like a
	// misspelt flag or gate is reported as [kubeletargs.InvalidTarget], unless the set has that name.
	//
	// A waived problem is left out, unless kubelet would start despite it and lose
	// something: such a problem becomes a warning that is marked Waived, and the arguments mean
	// what kubelet made of the input. [kubeletargs.Strictness] waives all of those. No other
	// error of parsing can be waived. Methods that take no target, such as [Set.Labels],
	// see a waiver only after [Set.Forgive].
	Waive []kubeletargs.Code
}

// Releases returns the kubelet releases whose flags, gates and rules are known, oldest first.
func Releases() []string {
	var names []string
	for minor := kubelet.Oldest; minor <= kubelet.Newest; minor++ {
		names = append(names, kubelet.ReleaseName(minor))
	}
	return names
}
