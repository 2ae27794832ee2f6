package kubelet

import (
	"iter"
	"sort"
)

// A Setting is one thing that kubelet can be told, by a flag, a config field or
// both. Each has a generated constant, named after its flag if it has one.
type Setting uint16

// None is the Setting of a name that no release has.
const None Setting = 0

// A flag is what the catalogue knows of a setting's flag.
type flag struct {
	name string
	runs []Flag // oldest first
}

// A Flag describes a setting's flag in a run of releases.
type Flag struct {
	Span
	Type    string // as kubelet's help names it; for a flag that only Ancient releases have, "bool" or empty
	Default string // with no config file
	Field   string // the path in a KubeletConfiguration of the field that means the same, if one does
	Traits  Traits
}

// Traits are the peculiarities of a flag or a field.
type Traits uint16

// The traits.
const (
	LinuxOnly      Traits = 1 << iota
	WindowsOnly           // from kubelet's source, not from a binary
	ZeroIsDefault         // in a config file, a zero or empty value is replaced by the default
	RelativeToFile        // in a config file, a relative path starts at the file's folder

	// These belong to fields alone.

	Pointer       // null is told apart from zero
	OmittedIfZero // a zero or empty value is left out when kubelet marshals its configuration
	FileChanges   // with no config file, the default is not the field's but the flag's
	Reset         // kubelet overwrites the field with the flag's default, so only the flag has an effect
	BesideFlag    // the flag sets a variable of its own, and kubelet acts if either is true
)

// Has reports whether t includes the trait.
func (t Traits) Has(trait Traits) bool { return t&trait != 0 }

// ByFlag returns the setting whose flag has the name in some release, or [None].
func ByFlag(name string) Setting {
	i := sort.Search(len(flags), func(i int) bool { return flags[i].name >= name })
	if i < len(flags) && flags[i].name == name {
		return Setting(i)
	}
	return None
}

// WithFlags returns each setting that has a flag in some release, in order of name.
func WithFlags() iter.Seq[Setting] {
	return func(yield func(Setting) bool) {
		for s := None + 1; int(s) < len(flags); s++ {
			if !yield(s) {
				return
			}
		}
	}
}

func (s Setting) flag() *flag {
	if int(s) < len(flags) {
		return &flags[s]
	}
	return &flags[None]
}

// FlagName returns the name of s's flag, without dashes, or "" if it never had one.
func (s Setting) FlagName() string { return s.flag().name }

// Flag returns s's flag in a release, or nil if the release has none.
func (s Setting) Flag(release int) *Flag {
	runs := s.flag().runs
	for i := range runs {
		if runs[i].Has(release) {
			return &runs[i]
		}
	}
	return nil
}

// FlagSpan returns the first and last releases that have s's flag. It is the
// zero Span if none has.
func (s Setting) FlagSpan() Span {
	runs := s.flag().runs
	if runs == nil {
		return Span{}
	}
	return Span{runs[0].Since, runs[len(runs)-1].Until}
}

// A Choice is a value that some releases accept.
type Choice struct {
	Name string
	Span
}
