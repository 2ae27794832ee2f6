//go:build unix

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const configHead = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

func TestConfigOutLosesNothing(t *testing.T) {
	for _, c := range []struct {
		name, old string
		refusal   string // or empty if the file may be replaced
	}{
		{name: "empty"},
		{name: "other values", old: configHead + "maxPods: 1\nfeatureGates: {MemoryQoS: false}\n"},
		{name: "JSON", old: `{"kind": "KubeletConfiguration", "maxPods": 1}`},
		{name: "a field", old: configHead + "clusterDomain: hunter2\n", refusal: "c.yaml:3: --config-out would remove the field clusterDomain"},
		{name: "a key of a map", old: configHead + "featureGates:\n  NodeSwap: true\n", refusal: "c.yaml:4: --config-out would remove the field featureGates.NodeSwap"},
		{name: "a taint's value", old: configHead + "registerWithTaints:\n- {key: a, value: old, effect: NoSchedule}\n"},
		{name: "a taint", old: configHead + "registerWithTaints:\n- {key: a, effect: NoExecute}\n", refusal: "c.yaml:4: --config-out would remove this item of registerWithTaints"},
		{name: "a sysctl", old: configHead + "allowedUnsafeSysctls:\n- net.*\n- kernel.msg*\n", refusal: "c.yaml:5"},
		{name: "a key that runs on", old: configHead + "token=hunter2: x\n", refusal: "c.yaml:3"},
		{name: "a comment above", old: "# hunter2\n" + configHead, refusal: "c.yaml:1: --config-out would remove this comment"},
		{name: "a comment beside, with CRLF", old: configHead + "maxPods: 1 # hunter2\r\n", refusal: "c.yaml:3"},
		{name: "a comment, with CR alone", old: strings.ReplaceAll(configHead+"# hunter2\nmaxPods: 1\n", "\n", "\r"), refusal: "c.yaml:3"},
		{name: "a comment below", old: configHead + "\n# hunter2", refusal: "c.yaml:4"},
		{name: "only a comment", old: "# hunter2\n", refusal: "not one KubeletConfiguration"},
		{name: "a second document", old: configHead + "---\nkind: Other\n", refusal: "not one KubeletConfiguration"},
		{name: "another kind", old: "kind: Config\n", refusal: "not one KubeletConfiguration"},
		{name: "not YAML", old: "{hunter2", refusal: "not one KubeletConfiguration"},
	} {
		t.Run(c.name, func(t *testing.T) {
			const options = " --config-out c.yaml -- --max-pods=60 --feature-gates=MemoryQoS=true" +
				" --register-with-taints=a=b:NoSchedule '--allowed-unsafe-sysctls=net.*'"
			f := newFolder(t, map[string]string{"c.yaml": c.old})
			stdout, stderr, code := f.run("render"+options, "")
			if c.refusal != "" {
				if code != problem || stdout != "" || !strings.Contains(stderr, c.refusal) || strings.Contains(stderr, "hunter2") {
					t.Errorf("exit %d\n%s%s", code, stdout, stderr)
				}
				f.checkWrites(map[string]string{"c.yaml": c.old}, nil)
				_, stderr, code = f.run("render --force"+options, "")
			}
			if code != fine {
				t.Errorf("exit %d\n%s", code, stderr)
			}
			f.checkWrites(nil, map[string]string{"c.yaml": "maxPods: 60"})
		})
	}
}

func TestConfigOutKeepsModeAndOwner(t *testing.T) {
	for _, c := range []struct {
		name, flag string
		want       fs.FileMode
	}{
		{name: "no secret", flag: "--max-pods=60", want: 0o644},
		{name: "a header", flag: "--manifest-url-header=A:hunter2", want: 0o600},
		{name: "a URL", flag: "--manifest-url=https://a:hunter2@example.com", want: 0o600},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFolder(t, map[string]string{"real.yaml": configHead})
			file := filepath.Join(f.dir, "real.yaml")
			user, group := os.Getuid(), os.Getgid()
			if user == 0 {
				user, group = 1234, 5678
			}
			for _, err := range []error{os.Chown(file, user, group), os.Chmod(file, 0o644), os.Symlink(file, filepath.Join(f.dir, "c.yaml"))} {
				if err != nil {
					t.Fatal(err)
				}
			}
			_, stderr, code := f.run("render --config-out c.yaml -- "+c.flag, "")
			info, err := os.Stat(file)
			if err != nil || code != fine || f.read("real.yaml") == configHead {
				t.Fatalf("exit %d, %v\n%s", code, err, stderr)
			}
			if owner := info.Sys().(*syscall.Stat_t); info.Mode() != c.want || int(owner.Uid) != user || int(owner.Gid) != group {
				t.Errorf("got the mode %v and the owner %d:%d", info.Mode(), owner.Uid, owner.Gid)
			}
		})
	}
}

func TestALossInPlaceNeedsForce(t *testing.T) {
	for _, c := range []struct {
		name, old, flag string
		refusal         string // or empty if nothing is lost
	}{
		{name: "a reservation", old: "kubeReserved: {cpu: 1m, memory: 1Gi}", flag: "--kube-reserved=cpu=2m", refusal: "kubeReserved.memory"},
		{name: "a threshold", old: "evictionHard: {pid.available: 1%}", flag: "--eviction-hard=memory.available<1Gi", refusal: "pid.available"},
		{name: "a sysctl", old: "allowedUnsafeSysctls: [net.*]", flag: "--allowed-unsafe-sysctls=kernel.msg*", refusal: "allowedUnsafeSysctls"},
		{name: "a taint", old: "registerWithTaints: [{key: a, effect: NoSchedule}]", flag: "--register-with-taints=", refusal: "registerWithTaints"},
		{name: "a header", old: "staticPodURLHeader: {A: [hunter2]}", flag: "--manifest-url-header=B:c", refusal: "staticPodURLHeader.A"},
		{
			name: "a NUMA node", old: "reservedMemory: [{numaNode: 1, limits: {memory: 1Gi}}]",
			flag: "--reserved-memory=0:memory=1Gi", refusal: "item of reservedMemory",
		},
		{
			name: "one of its limits", old: "reservedMemory: [{numaNode: 0, limits: {memory: 1Gi, hugepages-2Mi: 2Mi}}]",
			flag: "--reserved-memory=0:memory=1Gi", refusal: "limits.hugepages-2Mi",
		},
		{name: "a value", old: "kubeReserved: {cpu: 1m}", flag: "--kube-reserved=cpu=2m,memory=1Gi"},
		{name: "a list that is one value", old: "clusterDNS: [ # why\n 10.0.0.1]", flag: "--cluster-dns=10.0.0.2"},
		{name: "gates, which merge", old: "featureGates: {MemoryQoS: true}", flag: "--feature-gates=KubeletInUserNamespace=true"},
		{name: "a second document, which stays", old: "---\nkind: Other", flag: "--max-pods=1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := map[string]string{"c.yaml": configHead + c.old + "\n"}
			f := newFolder(t, files)
			options := " --waive strictness,dropped config:c.yaml --config-out c.yaml -- '" + c.flag + "'"
			stdout, stderr, code := f.run("render"+options, "")
			if c.refusal != "" {
				if code != problem || stdout != "" || !strings.Contains(stderr, c.refusal+"; give --force") || strings.Contains(stderr, "hunter2") {
					t.Errorf("exit %d\n%s%s", code, stdout, stderr)
				}
				f.checkWrites(files, nil)
				_, stderr, code = f.run("render --force"+options, "")
			}
			if code != fine || f.read("c.yaml") == files["c.yaml"] {
				t.Errorf("exit %d\n%s", code, stderr)
			}
		})
	}
}
