package kubelet

import "sort"

// A Gate is one of kubelet's feature gates.
type Gate struct {
	Name string
	// History has one [Stage] for each release from [Ancient] to [Newest].
	History string
}

// A Stage is the state of a gate in one release: a for alpha, b for beta, g for
// stable or deprecated, l for locked, and a dot if the release lacks the gate.
// The letter is in upper case if the gate is on by default. For [Ancient], ? means
// that some release had the gate.
type Stage byte

// Absent is the stage of a gate that a release lacks.
const Absent Stage = '.'

// On reports whether the gate is on by default.
func (s Stage) On() bool { return 'A' <= s && s <= 'Z' }

// Locked reports whether the gate can have only its default value.
func (s Stage) Locked() bool { return s == 'l' || s == 'L' }

// Group returns the gate that sets all those of this stage, or "".
func (s Stage) Group() string {
	switch s {
	case 'a', 'A':
		return "AllAlpha"
	case 'b', 'B':
		return "AllBeta"
	}
	return ""
}

// At returns the gate's stage in a release. A nil gate is absent.
func (g *Gate) At(release int) Stage {
	if g == nil {
		return Absent
	}
	return Stage(g.History[release-Ancient])
}

// Span returns the first and last releases that have the gate.
func (g *Gate) Span() Span {
	s := Span{Ancient, Newest}
	for g.At(s.Since) == Absent {
		s.Since++
	}
	for g.At(s.Until) == Absent {
		s.Until--
	}
	return s
}

// LockedAgainst returns the first release after the given one that refuses a value for the gate, or 0.
func (g *Gate) LockedAgainst(on bool, after int) int {
	for release := after + 1; release <= Newest; release++ {
		if stage := g.At(release); stage.Locked() && stage.On() != on {
			return release
		}
	}
	return 0
}

// A Dependency is a gate that kubelet refuses to have on while another is off.
type Dependency struct {
	Gate, Needs string
	Span
}

// A GateRead is a gate that kubelet's own code reads, with the first and last releases that do.
// Kubelet also accepts the gates of the other components.
type GateRead struct {
	Gate string
	Span
}

// FindGate returns the gate that some release has under the name, or nil.
func FindGate(name string) *Gate {
	if i := sort.Search(len(Gates), func(i int) bool { return Gates[i].Name >= name }); i < len(Gates) && Gates[i].Name == name {
		return &Gates[i]
	}
	return nil
}
