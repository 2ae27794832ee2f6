package unit

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/units"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// usualFiles are where people put flags. The unit of upstream's deb package reads
// the first, that of its rpm package the second, and both read kubeadm's.
var usualFiles = [...]string{debFile, rpmFile, "var/lib/kubelet/kubeadm-flags.env"}

// readNode reads what systemd would give the kubelet of the machine under root.
func readNode(root fs.FS) (installer.Node, bool) {
	command, problems := systemd.Resolve(root, kubeletUnit)
	reading := installer.ReadCommand(command, "")

	// A file that gave a word is evidently read.
	doubtful := slices.DeleteFunc(slices.Clone(usualFiles[:]), func(file string) bool {
		return slices.ContainsFunc(command, func(w kubeletargs.Word) bool { return w.File == file })
	})
	if command != nil && reading.Problems == nil {
		reading.Problems = units.Unread(root, kubeletUnit, doubtful...)
	}
	reading.Problems = append(problems, reading.Problems...)

	files := func(set setting.Set) configfile.Files {
		workDir := sync.OnceValue(func() string { return units.WorkingDirectory(root, kubeletUnit) })
		files := set.WithFilesFrom(root, workDir).Files()
		files.Sets = func(variable string) bool { return units.Sets(root, kubeletUnit, variable) }
		return files
	}
	return installer.Node{Reading: reading, Files: files}, command != nil || units.Exists(root, kubeletUnit)
}

const kubeletUnit = "kubelet.service"
