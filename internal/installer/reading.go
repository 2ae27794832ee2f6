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
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Reading is what one object or text gives kubelet.
type Reading struct {
	Words    []kubeletargs.Word
	Problems kubeletargs.Problems // errors and warnings

	// Own holds the arguments that the installer makes of its other keys, such as
	// --hostname-override of a node's name. They are judged, and not written back.
	Own []kubeletargs.Word

	// Implied holds what the Node gets for as long as no word names the same flag,
	// as kubeadm's control-plane taint. Whoever adds that flag must keep it.
	Implied []kubeletargs.Word

	// Appends and Prepends name the flags whose words go after or before the value
	// that k3s would give them, in place of replacing it.
	Appends, Prepends []string

	// Extends names the keys of a k3s file that were written as key+, and so add to
	// files that were not read.
	Extends []string

	// Config holds fields of a KubeletConfiguration that stand beside the flags.
	Config document.Node

	// Windows says that the settings are evidently for a Windows node.
	Windows bool
}

// failed returns the reading of a text that could not be read.
func failed(err error) Reading { return Reading{Problems: kubeletargs.ProblemsOf(err)} }

// Place returns r with each source replaced by what where makes of it. A reader
// counts lines from the start of its text, which may lie within a larger file.
func (r Reading) Place(where func(kubeletargs.Source) kubeletargs.Source) Reading {
	for _, words := range []*[]kubeletargs.Word{&r.Words, &r.Own, &r.Implied} {
		*words = slices.Clone(*words)
		for i, word := range *words {
			(*words)[i].Source = where(word.Source)
		}
	}
	r.Problems = slices.Clone(r.Problems)
	for i, p := range r.Problems {
		r.Problems[i].Source = where(p.Source)
	}
	return r
}

// CheckOwn returns the problems of the installer's own arguments on the target.
func (r Reading) CheckOwn(target flags.Target) kubeletargs.Problems {
	target.Partial = true
	target.Windows = target.Windows || r.Windows
	var problems kubeletargs.Problems
	for _, word := range r.Own {
		set, _ := flags.ParseWords([]kubeletargs.Word{word}) // Check lists the error
		for _, p := range set.Check(target) {
			if p.Flag != "" { // the rest is about the target, and is said of the words too
				problems = append(problems, p)
			}
		}
	}
	return problems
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
	isFilledIn := strings.Contains(key.Text, "{{") || strings.Contains(key.Text, "${")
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
		if text, ok := stringIn(item, r); ok {
			words = append(words, kubeletargs.Word{Text: text, Source: item.Source})
		}
	}
	return words
}

// stringIn returns the text of a node that its real reader decodes into a string.
func stringIn(n document.Node, r *report.Report) (string, bool) {
	if n.Bare {
		r.Add(kubeletargs.Problem{
			Code:   kubeletargs.InvalidValue,
			Source: n.Source,
			Cause:  "the value is read as a number or a boolean, where a string is needed; quote it",
		})
		return "", false
	}
	if n.Kind == document.Null {
		return "", true
	}
	return n.Text, n.Is(r, document.Scalar)
}

// resembles reports whether key is likely one of the names, perhaps misspelt.
func resembles(key string, names ...string) bool {
	return report.Nearest(key, slices.Values(names)) != ""
}
