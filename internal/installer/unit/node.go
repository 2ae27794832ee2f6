package unit

import (
	"io/fs"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/units"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// usualFiles are where people put flags. The unit of upstream's deb package reads
// the first, that of its rpm package the second, and both read kubeadm's.
var usualFiles = [...]string{debFile, rpmFile, "var/lib/kubelet/kubeadm-flags.env"}

// ReadNode reads what systemd would give the kubelet of the machine under root.
func ReadNode(root fs.FS) installer.Reading {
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
	return reading
}

const kubeletUnit = "kubelet.service"

// WorkingDirectory returns the folder in which a node's kubelet starts.
func WorkingDirectory(root fs.FS) string { return units.WorkingDirectory(root, kubeletUnit) }

// Sets reports whether a node's kubelet has a variable in its environment.
func Sets(root fs.FS, name string) bool { return units.Sets(root, kubeletUnit, name) }
