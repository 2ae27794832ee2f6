package formats

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/syntax"
	"github.com/kubeletargs/kubeletargs/systemd"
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
	words, problems := systemd.Resolve(root, "kubelet.service")
	words = afterKubelet(words, 1)
	shown := hideSecrets(words)
	set, err := parseWords(words, problems, !slices.Equal(shown, words))
	return Node{set, shown, slices.DeleteFunc(problems, func(p kubeletargs.Problem) bool { return !p.Warning })}, err
}

// hideSecrets hides the value of each secret flag, and the words up to the next flag.
func hideSecrets(words []kubeletargs.Word) []kubeletargs.Word {
	words = slices.Clone(words)
	secret := false
	for i, w := range words {
		isFlag := strings.HasPrefix(w.Text, "-")
		if secret = secret && !isFlag || syntax.Secret(w.Text); !secret {
			continue
		}
		if end := strings.IndexAny(w.Text, "= "); !isFlag {
			words[i].Text = syntax.Hidden
		} else if end >= 0 {
			words[i].Text = w.Text[:end+1] + syntax.Hidden
		}
	}
	return words
}
