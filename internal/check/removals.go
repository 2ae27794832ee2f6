package check

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Removals say what an upgrade drops: each flag and feature gate that was removed in the
// target's release or before it, unless the target waives its removal. What no release
// ever had stays, since it may be a fork's own.
type Removals struct {
	target  Target
	release int
}

// Removals returns those of t's release. It is an error if t has no version.
func (t Target) Removals() (Removals, error) {
	release, err := kubelet.ParseRelease(t.Version)
	return Removals{target: t, release: min(release, kubelet.Newest)}, err
}

// HasFlag reports whether the flag is dropped.
func (r Removals) HasFlag(f setting.Flag) bool {
	return r.has(f.Setting.FlagSpan(), kubeletargs.Problem{Code: kubeletargs.RemovedFlag, Flag: f.Name})
}

// HasGate reports whether the named feature gate is dropped, from the flag and from a file alike.
func (r Removals) HasGate(name string) bool {
	gate := kubelet.FindGate(name)
	removal := kubeletargs.Problem{Code: kubeletargs.RemovedGate, Flag: kubelet.FeatureGates.FlagName(), Key: name}
	return gate != nil && r.has(gate.Span(), removal)
}

// has takes the releases that had a flag or gate, and the problem that a check would report of its removal.
func (r Removals) has(span kubelet.Span, removal kubeletargs.Problem) bool {
	everExisted := span != kubelet.Span{}
	return everExisted && span.Until < r.release && !r.target.Waives(removal)
}
