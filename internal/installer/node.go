package installer

import (
	"io/fs"

	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Node is what a machine gives its kubelet.
type Node struct {
	Reading Reading
	// Files returns the machine's config files for a kubelet with the reading's flags.
	Files func(setting.Set) configfile.Files
}

// ReadNode reads a machine as the first installer that starts its kubelet does.
// If none does, it returns the first one's reading, which says what is missing.
func (l List) ReadNode(root fs.FS) Node {
	var first Node
	for _, i := range l {
		if i.ReadNode == nil {
			continue
		}
		node, isOwn := i.ReadNode(root)
		if isOwn {
			return node
		}
		if first.Files == nil {
			first = node
		}
	}
	return first
}
