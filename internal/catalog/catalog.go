// Package catalog holds facts about each kubelet release. The tables are
// generated from the real programs. A release is named by its minor number.
package catalog

import "sort"

const (
	// Oldest is the first release that the catalogue describes.
	Oldest = 29
	// Ancient stands for all the releases before [Oldest].
	Ancient = Oldest - 1
)

// A Span is a run of releases, with both ends included.
type Span struct{ Since, Until int }

// Has reports whether the release is in s.
func (s Span) Has(release int) bool { return s.Since <= release && release <= s.Until }

// A Flag is one of kubelet's flags.
type Flag struct {
	Name string
	Span
	Type    string // as kubelet's help names it; empty for a flag that only Ancient releases had, unless it is "bool"
	Default string // in the last release that has the flag
	Field   string // its path in a KubeletConfiguration, if a field means the same
	Traits  Traits
}

// Traits are a flag's peculiarities.
type Traits uint8

// The traits.
const (
	LinuxOnly      Traits = 1 << iota
	WindowsOnly           // from kubelet's source, not from a binary
	ZeroIsDefault         // in a config file, a zero or empty value is replaced by the default
	RelativeToFile        // in a config file, a relative path starts at the file's folder
)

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

// A Dependency is a gate that kubelet refuses to have on while another is off.
type Dependency struct {
	Gate, Needs string
	Span
}

// A Choice is a value that some releases accept.
type Choice struct {
	Name string
	Span
}

// FindFlag returns the flag that some release has under the name, or nil.
func FindFlag(name string) *Flag {
	if i := sort.Search(len(Flags), func(i int) bool { return Flags[i].Name >= name }); i < len(Flags) && Flags[i].Name == name {
		return &Flags[i]
	}
	return nil
}

// FindGate returns the gate that some release has under the name, or nil.
func FindGate(name string) *Gate {
	if i := sort.Search(len(Gates), func(i int) bool { return Gates[i].Name >= name }); i < len(Gates) && Gates[i].Name == name {
		return &Gates[i]
	}
	return nil
}
