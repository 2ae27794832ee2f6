package check

import (
	"path"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// This file holds the rules for kubelet's own files and folders.

// checkRootDir refuses a relative folder, whose mount point setupDataDirs cannot find,
// and one so long that ListenAndServePodResources cannot bind its socket there.
func (c *checker) checkRootDir(a answer) {
	// A socket's path has at most 107 bytes, and that one is first bound under a random number.
	const longest = 107 - len("/pod-resources/") - len("4294967295")
	head := a.written().Head()
	switch {
	case c.Target.Windows || head == "" || c.minor < kubelet.Oldest:
	case !strings.HasPrefix(head, "/"):
		c.invalid(a, "the path is not absolute")
	case !a.open && len(path.Clean(head)) > longest:
		c.invalid(a, "the path has %d bytes, and kubelet's sockets fit only under one of at most %d", len(path.Clean(head)), longest)
	}
}

// checkLockFile mirrors run, which cannot watch a lock that it does not have.
func (c *checker) checkLockFile() {
	if exit := c.get(kubelet.ExitOnLockContention); exit.is("true") {
		c.needs(exit, "the flag", kubelet.LockFile)
	}
}

// checkManifestPeriod refuses a period at which the ticker of sourceFile.run panics.
func (c *checker) checkManifestPeriod() {
	manifests := c.get(kubelet.PodManifestPath)
	if !manifests.isFilled() {
		return
	}
	period := c.get(kubelet.FileCheckFrequency)
	if d, known := period.duration(); known && d <= 0 {
		c.conflict(period, "", "the period must be above zero while there is a "+manifests.name(), manifests.sure())
	}
}
