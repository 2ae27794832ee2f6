package formats

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/installer/unit"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Node is what systemd would give a machine's kubelet.
type Node struct {
	// Flags has the file and line of each flag, for the problems of [flags.Set.Check].
	// It also carries the config file and drop-ins that the flags name, which that
	// check judges with them.
	Flags flags.Set
	// Words are the arguments as systemd passes them, for people to read. Only
	// the values of known flags that are not secret are shown.
	Words []kubeletargs.Word
	// Warnings are those of reading the unit's files, such as a masked drop-in.
	Warnings kubeletargs.Problems
}

// ReadNode resolves kubelet.service on the machine whose files are under root.
// With an error, it still returns what it could read.
func ReadNode(root fs.FS) (Node, error) {
	reading := unit.ReadNode(root)
	node := Node{Words: setting.ShownWords(reading.Words)}
	for _, p := range reading.Problems {
		if p.Warning {
			node.Warnings = append(node.Warnings, report.Foreign(p))
		}
	}
	reading.Problems = kubeletargs.ProblemsOf(reading.Problems.Err())
	if errors.Is(reading.Problems, kubeletargs.Unresolved) {
		reading.Words = slices.DeleteFunc(reading.Words, hasSpecifier) // whose value would be misjudged
	}
	workDir := sync.OnceValue(func() string { return unit.WorkingDirectory(root) })
	set := reading.Flags(nil).WithFilesFrom(root, workDir)
	files := set.Files()
	files.Sets = func(variable string) bool { return unit.Sets(root, variable) }
	node.Flags = opaque.As[flags.Set](set.WithFiles(files))
	return node, node.Flags.Err()
}

// hasSpecifier reports whether w is a --name=value that holds something like %H.
func hasSpecifier(w kubeletargs.Word) bool {
	_, value, _ := strings.Cut(w.Text, "=")
	_, after, _ := strings.Cut(value, "%")
	return strings.HasPrefix(w.Text, "--") && after != "" && chars.Alnum.Has(after[0])
}
