package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file holds the small steps from an installer's fields to kubelet's arguments that readers share.

// The flags that installers have keys of their own for.
const (
	LabelsFlag = "node-labels"
	TaintsFlag = "register-with-taints"
)

// Argument returns the word --name=value.
func Argument(name, value string, at kubeletargs.Source) kubeletargs.Word {
	return kubeletargs.Word{Text: "--" + name + "=" + value, Source: at}
}

// CutArgument returns the name and value of an argument, which may lack its dashes.
func CutArgument(arg string) (name, value string, hasValue bool) {
	return strings.Cut(strings.TrimPrefix(arg, "--"), "=")
}

// TextsOf returns the text of each word.
func TextsOf(words []kubeletargs.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// JoinTexts returns the words as one comma-separated list.
func JoinTexts(words []kubeletargs.Word) string { return strings.Join(TextsOf(words), ",") }

// IsKubeletFlag reports whether a release of the catalogue has a flag of this name.
func IsKubeletFlag(name string) bool {
	return kubelet.ByFlag(strings.ReplaceAll(name, "_", "-")).FlagSpan().Until > kubelet.Ancient
}

// CheckName reports whether the named installer can make --name=value of a map's key, and reports to r if it cannot.
func CheckName(key kubeletargs.Word, installer string, r *report.Report) bool {
	if key.Text != "" && key.Text[0] != '-' && !strings.Contains(key.Text, "=") {
		return true
	}
	name, _, _ := CutArgument(key.Text)
	r.Add(kubeletargs.Problem{
		Code:   kubeletargs.Syntax,
		Source: key.Source,
		Cause:  installer + ` writes --name=value, so a name must not be empty or have dashes or "=" of its own`,
		Fix:    setting.Lookup(setting.PlainName(name)).Setting.FlagName(),
	})
	return false
}

// StringsIn returns the strings in a list, which may be null.
func StringsIn(list document.Node, r *report.Report) []kubeletargs.Word {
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

// Locate gives each argument the line of text on which its name next stands.
// Quoting may hide a name; from there on, arguments have only their index.
func Locate(argv []string, text string) []kubeletargs.Word {
	words := make([]kubeletargs.Word, len(argv))
	line := 1
	for i, arg := range argv {
		name, _, _ := strings.Cut(arg, "=")
		before, after, found := strings.Cut(text, name)
		line += strings.Count(before, "\n")
		text = after

		words[i].Text = arg
		if found && name != "" {
			words[i].Line = line
		} else {
			words[i].Source = report.Index(i)
		}
	}
	return words
}

// Dropped returns the error for something that the real reader would lose or stop at, in a way that the reading does not show.
func Dropped(at kubeletargs.Source, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.Dropped, Source: at, Cause: cause}
}

// Ignored returns the error for something that the installer passes over. The reading
// must not hold it either, since a waiver lets the set be used as what kubelet gets.
func Ignored(at kubeletargs.Source, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.Dropped, Strict: true, Source: at, Cause: cause}
}

// Resembles reports whether key is likely one of the names, perhaps misspelt. A slip
// leaves the first letter or the last four as they are, which spares most comparisons.
func Resembles(key string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		sharesStart := key != "" && strings.EqualFold(key[:1], name[:1])
		sharesEnd := strings.HasSuffix(key, name[max(len(name)-4, 0):])
		return (sharesStart || sharesEnd) && report.IsNear(key, name)
	})
}
