// Package installer reads what installers are told about kubelet, as each of them
// reads it. A reader takes one object or one text, and returns the arguments that
// kubelet would get, each with the line on which it was typed.
//
// A reader skips nothing in silence. What could reach kubelet is among the words,
// or is named by a problem.
package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Reading is what one object or text gives kubelet.
type Reading struct {
	Words    []kubeletargs.Word
	Problems kubeletargs.Problems // errors and warnings

	// Preset is what the installer sets itself, with the arguments that it makes of the input's other keys.
	Preset preset.Preset

	// Taints is kubeadm's list of them, if it has one. An argument's taints add to it.
	Taints *Taints

	// Marks says how flags were given, by their plain names.
	Marks map[string]setting.Marks

	// Config holds fields of a KubeletConfiguration that stand beside the flags.
	// If it has an apiVersion it is the whole file; otherwise the installer adds fields of its own.
	// The preset's Config, if it has one, says how they reach the node.
	Config document.Node

	// Windows says that the settings are evidently for a Windows node.
	Windows bool
}

// failed returns the reading of a text that could not be read.
func failed(err error) Reading { return Reading{Problems: kubeletargs.ProblemsOf(err)} }

// Place returns r with each source replaced by what where makes of it. A reader
// counts lines from the start of its text, which may lie within a larger file.
func (r Reading) Place(where func(kubeletargs.Source) kubeletargs.Source) Reading {
	for _, words := range []*[]kubeletargs.Word{&r.Words, &r.Preset.Derived} {
		*words = slices.Clone(*words)
		for i, word := range *words {
			(*words)[i].Source = where(word.Source)
		}
	}
	if r.Taints != nil {
		moved := Taints{List: r.Taints.List, At: where(r.Taints.At)}
		for _, at := range r.Taints.Places {
			moved.Places = append(moved.Places, where(at))
		}
		r.Taints = &moved
	}
	if r.Config.Kind != document.Null {
		r.Config = r.Config.Placed(where)
	}
	r.Problems = slices.Clone(r.Problems)
	for i, p := range r.Problems {
		r.Problems[i].Source = where(p.Source)
	}
	return r
}

// mark records how a flag was given.
func (r *Reading) mark(name string, mark setting.Marks) {
	if r.Marks == nil {
		r.Marks = map[string]setting.Marks{}
	}
	r.Marks[setting.PlainName(name)] |= mark
}

// The flags that installers have keys of their own for.
const (
	labelsFlag = "node-labels"
	taintsFlag = "register-with-taints"
)

// argument returns the word --name=value.
func argument(name, value string, at kubeletargs.Source) kubeletargs.Word {
	return kubeletargs.Word{Text: "--" + name + "=" + value, Source: at}
}

func textsOf(words []kubeletargs.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// cutArgument returns the name and value of an argument, which may lack its dashes.
func cutArgument(arg string) (name, value string, hasValue bool) {
	return strings.Cut(strings.TrimPrefix(arg, "--"), "=")
}

// isKubeletFlag reports whether a release of the catalogue has a flag of this name.
func isKubeletFlag(name string) bool {
	return kubelet.ByFlag(strings.ReplaceAll(name, "_", "-")).FlagSpan().Until > kubelet.Ancient
}

// ownArgument returns the argument that an installer makes of a key. There is none
// for an empty value, or for one that is filled in later.
func ownArgument(name string, key document.Node) []kubeletargs.Word {
	isFilledIn := strings.ContainsAny(key.Text, "{$") || strings.Contains(key.Text, "@@") // by Jinja, a shell or sed
	if key.Kind != document.Scalar || key.Text == "" || isFilledIn {
		return nil
	}
	return []kubeletargs.Word{argument(name, key.Text, key.Source)}
}

// dropped returns the error for something that the real reader would lose.
func dropped(at kubeletargs.Source, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.Dropped, Source: at, Cause: cause}
}

// NotJudged returns the warning for something that may reach kubelet and was not read.
func NotJudged(at kubeletargs.Source, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.Unresolved, Warning: true, Source: at, Cause: cause}
}

// stringsIn returns the strings in a list, which may be null.
func stringsIn(list document.Node, r *report.Report) []kubeletargs.Word {
	if !list.Is(r, document.List, document.Null) {
		return nil
	}
	var words []kubeletargs.Word
	for item := range list.Items(r) {
		if text, ok := item.AsString(r); ok {
			words = append(words, kubeletargs.Word{Text: text, Source: item.Source})
		}
	}
	return words
}

// resembles reports whether key is likely one of the names, perhaps misspelt. A slip
// leaves the first letter or the last four as they are, which spares most comparisons.
func resembles(key string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		sharesEnd := key != "" && strings.EqualFold(key[:1], name[:1]) || strings.HasSuffix(key, name[len(name)-4:])
		return sharesEnd && report.IsNear(key, name)
	})
}
