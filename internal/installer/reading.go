package installer

import (
	"maps"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Reading is what one object, call or text gives kubelet.
type Reading struct {
	// Words are kubelet's arguments, each with the line on which it was typed.
	Words []kubeletargs.Word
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
	r.Windows = r.Windows || more.Windows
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

// Place returns r with each source replaced by what where makes of it. A reader of a
// text counts lines from the start of that, which may lie within a larger file.
func (r Reading) Place(where func(kubeletargs.Source) kubeletargs.Source) Reading {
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
