package k3s

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/kubernetes/pkg/util/taints"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
)

// This file takes a node to its kubelet as k3s does. K3s's own packages read the config files and the
// command line, and merge the flags. The step between those, its startKubelet, is private to a package
// that links all of k3s, so it is restated here for one machine.

// options are what the command in ./parser prints.
type options struct {
	Args, Labels, Taints, NodeIPs, ClusterDNS []string
	NodeName, ResolvConf, ClusterDomain       string
	ProtectKernelDefaults                     bool
}

// runParser runs that command with no network, and decodes what it prints.
func runParser(t *testing.T, result any, stdin []byte, env []string, args ...string) error {
	t.Helper()
	cmd := exec.Command("unshare", slices.Concat([]string{"-Urn", programs.Path(t, "k3s/bin/parser")}, args)...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stdin, cmd.Stderr = env, bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%w: %s", err, stderr.String())
	}
	if err := json.Unmarshal(out, result); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return nil
}

func (n node) parse(t *testing.T) (options, error) {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(root, n.fs()); err != nil {
		t.Fatal(err)
	}
	var o options
	err := runParser(t, &o, nil, []string{"K3S_CONFIG_FILE=" + filepath.Join(root, configFile)}, n.args...)
	return o, err
}

// A given is one of k3s's own settings: a flag before 1.32, and from then on a field.
type given struct {
	flag, text string
	field      string
	value      any
}

func (o options) own() []given {
	dns := o.ClusterDNS
	if dns == nil {
		dns = []string{"10.43.0.10"}
	}
	same := func(flag, field, value string) given { return given{flag, value, field, value} }
	off := func(flag, field string) given { return given{flag, "false", field, false} }
	both := func(amount string) map[string]string {
		return map[string]string{"imagefs.available": amount, "nodefs.available": amount}
	}
	sysctls := []string{"net.ipv4.ip_forward", "net.ipv6.conf.all.forwarding"}
	own := []given{
		same("address", "address", "0.0.0.0"),
		same("healthz-bind-address", "healthzBindAddress", "127.0.0.1"),
		same("cgroup-driver", "cgroupDriver", "systemd"),
		same("cluster-domain", "clusterDomain", cmp.Or(o.ClusterDomain, "cluster.local")),
		same("resolv-conf", "resolvConf", cmp.Or(o.ResolvConf, "/run/systemd/resolve/resolv.conf")),
		same("pod-manifest-path", "staticPodPath", "/var/lib/rancher/k3s/agent/pod-manifests"),
		same("container-runtime-endpoint", "containerRuntimeEndpoint", "unix:///run/k3s/containerd/containerd.sock"),
		same("authorization-mode", "authorization.mode", "Webhook"),
		off("anonymous-auth", "authentication.anonymous.enabled"),
		off("fail-swap-on", "failSwapOn"),
		off("serialize-image-pulls", "serializeImagePulls"),
		{"authentication-token-webhook", "true", "authentication.webhook.enabled", true},
		{"cluster-dns", strings.Join(dns, ","), "clusterDNS", dns},
		{"eviction-hard", "imagefs.available<5%,nodefs.available<5%", "evictionHard", both("5%")},
		{"eviction-minimum-reclaim", "imagefs.available=10%,nodefs.available=10%", "evictionMinimumReclaim", both("10%")},
		{"allowed-unsafe-sysctls", strings.Join(sysctls, ","), "allowedUnsafeSysctls", sysctls},
	}
	if o.ProtectKernelDefaults {
		own = append(own, given{"protect-kernel-defaults", "true", "protectKernelDefaults", true})
	}
	return own
}

// start returns the flags and files that k3s gives kubelet, or the error at which k3s itself exits.
func (n node) start(t *testing.T) ([]string, realkubelet.Files, error) {
	t.Helper()
	o, err := n.parse(t)
	if err != nil {
		return nil, nil, err
	}
	flags := map[string]string{
		"read-only-port": "0", "cloud-provider": "external", "node-labels": strings.Join(o.Labels, ","),
		"hostname-override": cmp.Or(o.NodeName, "machine"), "node-ip": cmp.Or(strings.Join(o.NodeIPs, ","), "192.0.2.9"),
	}
	files := realkubelet.Files{"user.conf": n.files[userFile]}
	users := o.Args
	if n.release.Minor < 32 {
		for _, g := range o.own() {
			flags[g.flag] = g.text
		}
		if len(o.Taints) > 0 {
			flags["register-with-taints"] = strings.Join(o.Taints, ",")
		}
	} else {
		flags["config-dir"] = "/run/d"
		if files["d/00-k3s-defaults.conf"], err = o.dropIn(); err != nil {
			return nil, nil, err
		}
		users = n.copyFiles(users, files)
	}

	in, err := json.Marshal(map[string]any{"Own": flags, "Users": users})
	var argv []string
	if err := errors.Join(err, runParser(t, &argv, in, []string{}, "merge")); err != nil {
		t.Fatal(err)
	}
	return argv, files, nil
}

func (o options) dropIn() (string, error) {
	parsed, _, err := taints.ParseTaints(o.Taints)
	if err != nil {
		return "", err
	}
	file := map[string]any{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}
	if parsed != nil {
		file["registerWithTaints"] = parsed
	}
	for _, g := range o.own() {
		path := strings.Split(g.field, ".")
		parent := file
		for _, key := range path[:len(path)-1] {
			if parent[key] == nil {
				parent[key] = map[string]any{}
			}
			parent = parent[key].(map[string]any)
		}
		parent[path[len(path)-1]] = g.value
	}
	data, err := json.Marshal(file)
	return string(data), err
}

// copyFiles fills kubelet's folder of drop-ins, and returns the entries that are left for its command line.
func (n node) copyFiles(entries []string, files realkubelet.Files) (left []string) {
	for name, content := range n.files {
		if base, ok := strings.CutPrefix(name, dropInFolder); ok {
			files["d/"+base] = content
		}
	}
	for i := 0; i < len(entries); i++ {
		if entries[i] == "config=/"+userFile {
			files["d/10-cli-config.conf"] = n.files[userFile]
			continue
		}
		left = append(left, entries[i])
		if !strings.Contains(entries[i], "=") {
			i++ // the next is taken for its value, and is lost
		}
	}
	return left
}
