package formats

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/installer/all"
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
	// Partial says that an installer adds flags of its own to these, as k3s does. Set
	// [flags.Target.Partial] to it, and those are judged with them.
	Partial bool
	// Warnings are those of reading the unit's files, such as a masked drop-in.
	Warnings kubeletargs.Problems
}

// ReadNode resolves kubelet.service on the machine whose files are under root. If there is
// no such unit, it reads that of k3s or RKE2 together with their config files.
// With an error, it still returns what it could read.
func ReadNode(root fs.FS) (Node, error) {
	machine := all.Installers.ReadNode(root)
	reading := machine.Reading
	node := Node{Words: setting.ShownWords(reading.Words), Partial: reading.Preset.Installer != ""}
	problems := reading.AllProblems()
	for _, p := range problems {
		if p.Warning {
			node.Warnings = append(node.Warnings, report.Foreign(p))
		}
	}
	reading.Problems, reading.Clashes, reading.Dated = kubeletargs.ProblemsOf(problems.Err()), nil, nil
	if errors.Is(reading.Problems, kubeletargs.Unresolved) {
		reading.Words = slices.DeleteFunc(reading.Words, hasSpecifier) // whose value would be misjudged
	}
	set := reading.Flags(nil)
	node.Flags = opaque.As[flags.Set](set.WithFiles(machine.Files(set)))
	return node, node.Flags.Err()
}

// hasSpecifier reports whether w is a --name=value that holds something like %H.
func hasSpecifier(w kubeletargs.Word) bool {
	_, value, _ := strings.Cut(w.Text, "=")
	_, after, _ := strings.Cut(value, "%")
	return strings.HasPrefix(w.Text, "--") && after != "" && chars.Alnum.Has(after[0])
}
