package formats

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote"
	winquote "github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// This file holds the formats that are argv under one layer of quoting.

func writeShell(argv []string, _ string) (string, error) { return shellquote.Join(argv) }

func readShell(text, _ string) ([]kubeletargs.Word, error) {
	argv, err := shellquote.Split(text)
	return afterKubelet(locate(argv, text), 0), err
}

func writeArgv(argv []string, _ string) (string, error) {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false) // \u003c in a threshold has a way of reaching kubelet as it stands
	err := enc.Encode(argv)
	return strings.TrimSuffix(b.String(), "\n"), err
}

func readArgv(text, _ string) ([]kubeletargs.Word, error) {
	list, err := document.ParseJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	var r report.Report
	var words []kubeletargs.Word
	if list.Is(&r, document.List) {
		words = stringsIn(list, &r)
	}
	return afterKubelet(words, 0), r.Err()
}

// stringsIn returns the strings in a list, which may be null.
func stringsIn(list document.Node, r *report.Report) []kubeletargs.Word {
	var words []kubeletargs.Word
	if list.Is(r, document.List, document.Null) {
		for item := range list.Items(r) {
			if text, ok := stringIn(item, r); ok {
				words = append(words, kubeletargs.Word{Text: text, Source: item.Source})
			}
		}
	}
	return words
}

// stringIn returns the text of a node that its real reader decodes into a string.
func stringIn(n document.Node, r *report.Report) (string, bool) {
	if n.Bare {
		r.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: n.Source,
			Cause: "the value is read as a number or a boolean, where a string is needed; quote it"})
		return "", false
	}
	if n.Kind == document.Null {
		return "", true
	}
	return n.Text, n.Is(r, document.Scalar)
}

func writeNUL(argv []string, _ string) (string, error) {
	return strings.Join(append(argv, ""), "\x00"), nil
}

func readNUL(text, _ string) ([]kubeletargs.Word, error) {
	if text == "" {
		return nil, nil
	}
	return afterKubelet(locate(strings.Split(strings.TrimSuffix(text, "\x00"), "\x00"), ""), 0), nil
}

func writePowerShell(argv []string, _ string) (string, error) { return winquote.Array(argv) }

func readPowerShell(text, _ string) ([]kubeletargs.Word, error) {
	argv, err := winquote.ParseArray(text)
	return locate(argv, text), err
}

func writeWindows(argv []string, program string) (string, error) {
	return winquote.Join(slices.Concat([]string{program}, argv))
}

func readWindows(text, _ string) ([]kubeletargs.Word, error) {
	argv, err := winquote.Split(strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")))
	return afterKubelet(locate(argv, text), 1), err
}

// locate gives each argument the line of text on which its name next stands.
// Quoting may hide a name; from there on, arguments have only their index.
func locate(argv []string, text string) []kubeletargs.Word {
	words := make([]kubeletargs.Word, len(argv))
	line := 1
	for i, arg := range argv {
		name, _, _ := strings.Cut(arg, "=")
		before, after, found := strings.Cut(text, name)
		line, text = line+strings.Count(before, "\n"), after
		if words[i].Text = arg; found && name != "" {
			words[i].Line = line
		} else {
			words[i].Source = report.Index(i)
		}
	}
	return words
}

// afterKubelet returns the words after the program, which may stand behind a
// wrapper such as env. If no word before the first flag is kubelet, it skips
// the given number of them.
func afterKubelet(words []kubeletargs.Word, skip int) []kubeletargs.Word {
	for i, w := range words {
		if strings.HasPrefix(w.Text, "-") {
			return words[min(skip, i):]
		}
		base := w.Text[strings.LastIndexAny(w.Text, `/\`)+1:]
		if base == "kubelet" || strings.EqualFold(base, "kubelet.exe") {
			return words[i+1:]
		}
	}
	return words[min(skip, len(words)):]
}
