package formats

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/nodeadm"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
)

// NodeadmFlags returns the set as the Go value of a NodeConfig's spec.kubelet.flags,
// with the warnings and errors of [Format.Render] for [Nodeadm]. The entries are not
// plain arguments: each is quoted for the environment file that nodeadm pastes it into.
func NodeadmFlags(s flags.Set, t flags.Target) (entries []string, warnings kubeletargs.Problems, err error) {
	_, o, warnings, err := Template{set: opaque.Open(s)}.judge(Nodeadm, t, true)
	if err != nil {
		return nil, warnings, err
	}
	entries, err = nodeadm.Entries(o.Argv())
	return entries, warnings, err
}

// ParseNodeadmFlags returns the flags that kubelet gets from the entries of a NodeConfig's
// spec.kubelet.flags. One entry may hold several arguments, and its quotes are systemd's.
// Problems have paths such as flags[2].
func ParseNodeadmFlags(entries []string) (flags.Set, error) {
	options := document.Object(document.Strings(entries).Named("flags"))
	return finish(nodeadm.Kubelet(installer.Object{}, options).Flags(nil))
}
