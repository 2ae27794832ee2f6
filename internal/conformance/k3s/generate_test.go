package k3s

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

const (
	configFile   = "etc/rancher/k3s/config.yaml"
	dropInFolder = "var/lib/rancher/k3s/agent/etc/kubelet.conf.d/"
	userFile     = "run/user.conf" // where the real kubelet finds it too
	header       = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
)

// A node is a machine with k3s.
type node struct {
	release programs.Release
	args    []string
	files   map[string]string
}

func (n node) fs() fstest.MapFS {
	unit := "[Service]\nExecStart=/usr/local/bin/k3s"
	for _, arg := range n.args {
		unit += " \\\n\t'" + strings.ReplaceAll(arg, "%", "%%") + "'"
	}
	fsys := fstest.MapFS{
		"etc/systemd/system/k3s.service":               {Data: []byte(unit + "\n")},
		"var/lib/rancher/k3s/agent/kubelet.kubeconfig": {},
	}
	if n.release.Minor >= 32 {
		fsys[dropInFolder+"00-k3s-defaults.conf"] = &fstest.MapFile{Data: []byte(header + "maxPods: 1 # of an earlier start\n")}
	}
	for name, content := range n.files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func (n node) String() string {
	text := fmt.Sprintf("%v: k3s %q", n.release, n.args)
	for _, name := range slices.Sorted(maps.Keys(n.files)) {
		text += "\n# " + name + "\n" + n.files[name]
	}
	return text
}

// An option is one of k3s's, with values that work and values that do not.
type option struct {
	key       string
	isList    bool
	good, bad []string
}

var kubeletArg = option{
	key: "kubelet-arg", isList: true,
	good: []string{
		"max-pods=50", "--max-pods=60", "max_pods=70 ", "fail-swap-on=true", "read-only-port=10255", "read-only-port-=10256",
		"eviction-hard=memory.available<1Gi", "eviction-hard+=memory.available<2Gi", "eviction-hard+=nodefs.available<7%",
		"eviction-hard-=nodefs.inodesFree<8%", "eviction-minimum-reclaim+=memory.available=1Mi",
		"allowed-unsafe-sysctls=kernel.msg*", "allowed-unsafe-sysctls+=net.core.somaxconn", "cluster-dns=10.0.0.53",
		"node-labels=x=1", "node-labels+=y=2", "node-labels-=z=3", "register-with-taints=u=1:NoSchedule",
		"kube-reserved=cpu=100m,memory=1Gi", "serialize-image-pulls", "cluster-domain=arg.local", "cgroup-driver=cgroupfs",
		"hostname-override=arg", "image-gc-high-threshold=90", "config=/" + userFile, "config=/" + userFile,
	},
	bad: []string{"max-pods=many", "-max-pods=3", "no-such-flag=1", "image-gc-high-threshold=50", "logtostderr=true", "max-pods"},
}

var allOptions = []option{
	kubeletArg, kubeletArg, kubeletArg,
	{key: "node-label", isList: true, good: []string{"a=1", "b=2", "c=3,d=4", " e=5"}, bad: []string{"kubernetes.io/role=x"}},
	{
		key: "node-taint", isList: true,
		good: []string{"a=1:NoSchedule", "b:NoExecute", "c=3:PreferNoSchedule"}, bad: []string{"d:NoExecute,e:NoExecute", "f=1:Never"},
	},
	{key: "cluster-dns", isList: true, good: []string{"10.43.0.11", "10.43.0.12"}},
	{key: "node-ip", good: []string{"192.0.2.1"}},
	{key: "node-name", good: []string{"one", "two"}},
	{key: "cluster-domain", good: []string{"one.local", "two.local"}},
	{key: "resolv-conf", good: []string{"/etc/one.conf"}},
	{key: "protect-kernel-defaults", good: []string{"true", "false"}},
	{key: "write-kubeconfig-mode", good: []string{"644"}},
}

var fields = []string{
	"maxPods: 33", "evictionHard: {memory.available: 3Gi}", "failSwapOn: true", "readOnlyPort: 10257", "clusterDomain: field.local",
	"serializeImagePulls: true", "maxParallelImagePulls: 3", "shutdownGracePeriod: 30s", "shutdownGracePeriodCriticalPods: 10s",
	"allowedUnsafeSysctls: [kernel.sem]", "registerWithTaints: [{key: w, effect: NoSchedule}]",
}

type generator struct{ *rand.Rand }

func pick[T any](g generator, from []T) T { return from[g.IntN(len(from))] }

func (g generator) value(o option) string {
	if o.bad != nil && g.IntN(16) == 0 {
		return pick(g, o.bad)
	}
	return pick(g, o.good)
}

func (g generator) node(release programs.Release) node {
	n := node{release: release, args: []string{"server"}, files: map[string]string{userFile: g.kubeletFile()}}
	for _, name := range []string{"", ".d/10-a.yaml", ".d/20-b.YML", ".d/30-ignored.txt"} {
		if g.IntN(2) == 0 {
			n.files[configFile+name] = g.configFile()
		}
	}
	for range g.IntN(3) {
		o := pick(g, allOptions)
		if o.key == "node-ip" && strings.Contains(n.String(), o.key) {
			continue // kubelet refuses a second address, but only after the checks that are run here
		}
		option, value := pick(g, []string{"--", "--", "-"})+o.key, g.value(o)
		if g.IntN(2) == 0 || o.key == "protect-kernel-defaults" {
			n.args = append(n.args, option+"="+value)
		} else {
			n.args = append(n.args, option, value)
		}
	}
	for _, name := range []string{"05-early.conf", "50-late.conf"} {
		if release.Minor >= 32 && g.IntN(4) == 0 {
			n.files[dropInFolder+name] = g.kubeletFile()
		}
	}
	return n
}

func (g generator) configFile() string {
	text := "token: unused\n"
	for range 1 + g.IntN(3) {
		o := pick(g, allOptions)
		if strings.Contains(text, "\n"+o.key) {
			continue
		}
		text += o.key
		if o.isList && g.IntN(2) == 0 {
			text += "+"
		}
		switch shape := g.IntN(12); {
		case !o.isList:
			text += ": " + g.value(o) + "\n"
		case shape == 0 && o.bad != nil:
			text += pick(g, []string{":\n# - a\n", ":\n", ": []\n", `: ""` + "\n"})
		case shape < 3:
			text += ": " + strconv.Quote(g.value(o)) + "\n"
		default:
			text += ":\n"
			for range 1 + g.IntN(2) {
				text += "- " + strconv.Quote(g.value(o)) + "\n"
			}
		}
	}
	return text
}

func (g generator) kubeletFile() string {
	text := header
	for _, i := range g.Perm(len(fields))[:1+g.IntN(2)] {
		text += fields[i] + "\n"
	}
	return text
}
