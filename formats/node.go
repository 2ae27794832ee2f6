package formats

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/installer"
)

// A Node is what systemd would give a machine's kubelet.
type Node struct {
	// Flags has the file and line of each flag, for the problems of [flags.Set.Check].
	Flags flags.Set
	// Words are the arguments as systemd passes them, for people to read: values
	// that may be secret are hidden.
	Words    []kubeletargs.Word
	Warnings kubeletargs.Problems
}

// ReadNode resolves kubelet.service on the machine whose files are under root.
// With an error, it still returns what it could read.
func ReadNode(root fs.FS) (Node, error) {
	reading := installer.ReadNode(root)
	words, problems := reading.Words, reading.Problems
	var line strings.Builder
	for _, w := range words {
		line.WriteString(w.Text + " ")
	}
	known := words
	if errors.Is(problems.Err(), kubeletargs.Unresolved) {
		known = slices.DeleteFunc(slices.Clone(words), hasSpecifier) // whose value would be misjudged
	}
	set, err := parseWords(known, kubeletargs.ProblemsOf(problems.Err()), line.String())
	_, _ = parseWords(nil, problems, line.String()) // hides what the warnings quote
	return Node{set, hideSecrets(words), slices.DeleteFunc(problems, func(p kubeletargs.Problem) bool { return !p.Warning })}, err
}

// hasSpecifier reports whether w is a --name=value that holds something like %H.
func hasSpecifier(w kubeletargs.Word) bool {
	_, value, _ := splitArg(w.Text)
	_, after, _ := strings.Cut(value, "%")
	return strings.HasPrefix(w.Text, "--") && after != "" && chars.Alnum.Has(after[0])
}
