package check

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A namespaced is a sysctl, or a family of them, that a pod can have its own value of.
type namespaced struct {
	name     string
	isPrefix bool
	since    int
	until    int // 0 if it still is
}

// namespacedSysctls mirrors GetNamespace of component-helpers' node/util/sysctl.
var namespacedSysctls = [...]namespaced{
	{name: "net.", isPrefix: true},
	{name: "fs.mqueue.", isPrefix: true},
	{name: "user.", isPrefix: true, since: 37},
	{name: "kernel.domainname", since: 37},
	{name: "kernel.sem"},
	{name: "kernel.shm"},
	{name: "kernel.shmall"},
	{name: "kernel.shmmax"},
	{name: "kernel.shmmni"},
	{name: "kernel.shm_rmid_forced"},
	{name: "kernel.msg"},
	{name: "kernel.msgmax"},
	{name: "kernel.msgmnb"},
	{name: "kernel.msgmni"},
	{name: "kernel.shm", isPrefix: true, until: 28},
	{name: "kernel.msg", isPrefix: true, until: 28},
}

func (n namespaced) in(release int) bool {
	return n.since <= release && (n.until == 0 || release <= n.until)
}

func (n namespaced) covers(pattern string) bool {
	name := strings.TrimSuffix(pattern, "*")
	return name == n.name || n.isPrefix && strings.HasPrefix(name, n.name)
}

// checkSysctls refuses what NewAllowlist does not take to be namespaced.
func (c *checker) checkSysctls(a answer) {
	for pattern := range a.given.Keys {
		allows := func(n namespaced) bool { return n.in(c.minor) && n.covers(pattern) }
		if !c.Full() && !slices.ContainsFunc(namespacedSysctls[:], allows) {
			c.notNamespaced(a, pattern)
		}
	}
	for piece := range a.given.OpenKeys {
		if !a.given.Grammar.KeyFits(piece, c.namespacedShape()) {
			c.notNamespaced(a, piece.Key.String())
		}
	}
}

func (c *checker) namespacedShape() hole.Shape {
	var shapes []string
	for _, n := range namespacedSysctls {
		shape := strings.ReplaceAll(n.name, ".", "[./]")
		if n.isPrefix {
			shape += "[^,]*"
		}
		if n.in(c.minor) {
			shapes = append(shapes, shape)
		}
	}
	return hole.Shape("(" + strings.Join(shapes, "|") + `)\*?`)
}

func (c *checker) notNamespaced(a answer, pattern string) {
	cause := "sysctl " + report.Quote(pattern) + " is not namespaced, as net.*, fs.mqueue.*, kernel.shm*, kernel.msg* and kernel.sem are"
	for _, n := range namespacedSysctls {
		if n.covers(pattern) && n.since > c.minor {
			cause = "kubelet takes sysctl " + report.Quote(pattern) + " to be namespaced only from " + kubelet.ReleaseName(n.since) + " on"
		}
	}
	c.broken(a, kubeletargs.Problem{Code: kubeletargs.NotNamespaced, Key: pattern, Cause: cause})
}
