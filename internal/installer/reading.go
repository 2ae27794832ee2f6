package installer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Reading is what one object, call or text gives kubelet.
type Reading struct {
	// Words are kubelet's arguments, each with the line on which it was typed.
	Words []kubeletargs.Word
	// Wrapper is where a command names a program that starts kubelet, such as nice. It is nil if there is none.
	Wrapper *kubeletargs.Source
	// Marks says how flags were given, by their plain names.
	Marks map[string]setting.Marks
	// Taints is a list of them that the installer has a field for. An argument's taints add to it.
	Taints *Taints

	// Config holds fields of a KubeletConfiguration that stand beside the flags.
	// If it has an apiVersion it is the whole file; otherwise the installer adds fields of its own.
	// The preset's Config, if it has one, says how they reach the node.
	Config document.Node

	// Preset is what the installer sets itself, with the arguments that it makes of the input's other keys.
	Preset preset.Preset
	// Windows says that the settings are evidently for a Windows node.
	Windows bool

	// Problems are the errors and warnings of single settings. Clashes are those of one
	// beside another, which say nothing in a template that may write only one of the two.
	Problems, Clashes kubeletargs.Problems
	// Dated holds the problems that only some releases of the installer have. All count until [Reading.For] chooses.
	Dated []Dated
}

// A Dated is a problem that a minor release of the installer brought.
type Dated struct {
	kubeletargs.Problem
	Since int
}

// For returns r without the problems that a release such as "1.34" does not have. With no release it returns r.
func (r Reading) For(release string) Reading {
	if r.Dated == nil || release == "" {
		return r
	}
	minor, err := kubelet.ParseRelease(release)
	r.Dated = slices.DeleteFunc(slices.Clone(r.Dated), func(d Dated) bool { return err == nil && minor < d.Since })
	return r
}

// AllProblems returns the reading's problems of every kind.
func (r Reading) AllProblems() kubeletargs.Problems {
	problems := slices.Concat(r.Problems, r.Clashes)
	for _, d := range r.Dated {
		problems = append(problems, d.Problem)
	}
	return problems
}

// Taints is a list of taints, and where it was written.
type Taints struct {
	List []Taint
	At   kubeletargs.Source
}

// A Taint is one of [Taints], which has not been checked.
type Taint struct {
	list.Item
	At kubeletargs.Source
}

// Failed returns the reading of a text that could not be read.
func Failed(err error) Reading { return Reading{Problems: kubeletargs.ProblemsOf(err)} }

// Add adds what another part of the same input gives.
func (r *Reading) Add(more Reading) {
	r.Words = append(r.Words, more.Words...)
	r.Problems = append(r.Problems, more.Problems...)
	r.Clashes = append(r.Clashes, more.Clashes...)
	r.Dated = slices.Concat(r.Dated, more.Dated)
	r.Windows = r.Windows || more.Windows
	r.Wrapper = cmp.Or(more.Wrapper, r.Wrapper)
	for _, name := range slices.Collect(maps.Keys(more.Marks)) {
		r.Mark(name, more.Marks[name])
	}
	if more.Taints != nil {
		r.Taints = more.Taints
	}
	if more.Config.Kind != document.Null {
		r.Config = more.Config
	}
	derived := slices.Concat(r.Preset.Derived, more.Preset.Derived)
	if r.Preset.Installer == "" {
		r.Preset = more.Preset
	}
	r.Preset.Derived = derived
}

// Mark records how a flag was given.
func (r *Reading) Mark(name string, mark setting.Marks) {
	if r.Marks == nil {
		r.Marks = map[string]setting.Marks{}
	}
	r.Marks[setting.PlainName(name)] |= mark
}

// Relocated returns r with each source replaced by what where makes of it. A reader of a
// text counts lines from the start of that, which may lie within a larger file.
func (r Reading) Relocated(where func(kubeletargs.Source) kubeletargs.Source) Reading {
	for _, words := range []*[]kubeletargs.Word{&r.Words, &r.Preset.Derived} {
		*words = slices.Clone(*words)
		for i, word := range *words {
			(*words)[i].Source = where(word.Source)
		}
	}
	for _, problems := range []*kubeletargs.Problems{&r.Problems, &r.Clashes} {
		*problems = slices.Clone(*problems)
		for i, p := range *problems {
			(*problems)[i].Source = where(p.Source)
		}
	}
	r.Dated = slices.Clone(r.Dated)
	for i, d := range r.Dated {
		r.Dated[i].Source = where(d.Source)
	}
	if r.Wrapper != nil {
		at := where(*r.Wrapper)
		r.Wrapper = &at
	}
	if r.Taints != nil {
		r.Taints = &Taints{List: slices.Clone(r.Taints.List), At: where(r.Taints.At)}
		for i, taint := range r.Taints.List {
			r.Taints.List[i].At = where(taint.At)
		}
	}
	if r.Config.Kind != document.Null {
		r.Config = r.Config.Placed(where)
	}
	return r
}
