package main

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

const kubeletConfig = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

var configNode = map[string]string{
	"n/etc/systemd/system/kubelet.service": "[Service]\nExecStart=/usr/bin/kubelet --kubeconfig=/k --config=/etc/k/c.yaml --max-pods=50\n",
	"n/k":                                  "",
	"n/etc/k/c.yaml":                       kubeletConfig + "maxPods: 200 # a\nstaticPodPath: pods\nstaticPodURL: hunter2\n",
}

func TestExplain(t *testing.T) {
	f := newFolder(t, configNode)
	const want = `kubelet 1.34 ends up with:
    etc/systemd/system/kubelet.service:2  --config=/etc/k/c.yaml
    etc/systemd/system/kubelet.service:2  --kubeconfig=/k
    etc/systemd/system/kubelet.service:2  --max-pods=50
    etc/k/c.yaml:3                            overridden: maxPods: 200
    etc/k/c.yaml:4                        staticPodPath: /etc/k/pods
    etc/k/c.yaml:5                        staticPodURL: (hidden)
warning[unused]`
	if stdout, _, code := f.run("explain --kubelet-version=1.34 node:n", ""); code != fine || !strings.HasPrefix(stdout, want) {
		t.Errorf("exit %d\n%s", code, stdout)
	}

	f.write("n/etc/k/c.yaml", kubeletConfig+"MaxPods: 1\n")
	stdout, _, code := f.run("explain --json node:n", "")
	var got struct {
		Configuration struct {
			MaxPods       int
			SyncFrequency string
		}
		Problems []struct{ Field string }
	}
	err := json.Unmarshal([]byte(stdout), &got)
	if c := got.Configuration; err != nil || code != problem || c.MaxPods != 50 || c.SyncFrequency != "1m0s" || got.Problems[0].Field != "MaxPods" {
		t.Errorf("exit %d, %v\n%s", code, err, stdout)
	}
}

func TestRenderMovesANodesFlags(t *testing.T) {
	for _, row := range []struct{ name, out, flag, text string }{
		{name: "in place", out: "n/etc/k/c.yaml", flag: "--config=/etc/k/c.yaml ", text: "maxPods: 50 # a\nstaticPodPath: pods\n"},
		{name: "elsewhere on the node", out: "n/etc/new.yaml", flag: "--config=/etc/new.yaml ", text: `staticPodPath: "/etc/k/pods"`},
		{name: "to be copied over it", out: "c.yaml --config-path /etc/k/c.yaml", flag: "--config=/etc/k/c.yaml ", text: "staticPodPath: pods\n"},
	} {
		t.Run(row.name, func(t *testing.T) {
			f := newFolder(t, configNode)
			stdout, stderr, code := f.run("render node:n --config-out "+row.out, "")
			if code != fine || stdout != row.flag+"--kubeconfig=/k\n" {
				t.Errorf("exit %d\n%s%s", code, stdout, stderr)
			}
			f.checkWrites(configNode, map[string]string{strings.Fields(row.out)[0]: row.text})
		})
	}
}

func TestRenderKeepsTheMeaningOfRelativePaths(t *testing.T) {
	files := map[string]string{"a/c.yaml": kubeletConfig + "staticPodPath: pods\n"}
	for _, row := range []struct {
		name, out, options string
		value              string // how it ends, or "" if it is refused
	}{
		{name: "in the same folder", out: "a/d.yaml", value: ": pods\n"},
		{name: "in another folder", out: "d.yaml", value: `/a/pods"`},
		{name: "in place, for a node", out: "a/c.yaml", options: "--config-path /etc/c", value: ": pods\n"},
		{name: "a copy for a node", out: "d.yaml", options: "--config-path /etc/c"},
		{name: "whose old path is given", out: "d.yaml", options: "--config-path /etc/c -- --config=/k/c --kubeconfig=/k", value: `"/k/pods"`},
	} {
		for _, isAbsolute := range []bool{false, true} {
			t.Run(row.name, func(t *testing.T) {
				f := newFolder(t, files)
				input := "a/c.yaml"
				if isAbsolute {
					input = filepath.Join(f.dir, input)
				}
				args := append([]string{"render", "config:" + input, "--config-out", row.out}, strings.Fields(row.options)...)
				_, stderr, code := f.runArgs(args, "")
				switch {
				case row.value != "" && code == fine:
					f.checkWrites(files, map[string]string{row.out: row.value})
				case row.value == "" && code == problem && strings.Contains(stderr, "c.yaml:3: staticPodPath"):
					f.checkWrites(files, nil)
				default:
					t.Errorf("exit %d\n%s", code, stderr)
				}
			})
		}
	}
}

func TestCommandsOverConfigFiles(t *testing.T) {
	files := maps.Clone(configNode)
	files["a.yaml"] = kubeletConfig + "maxPods: 7\n"
	files["b.yaml"] = kubeletConfig + "evictionHard: {memory.available: 1Gi}\n"
	files["bad.yaml"] = kubeletConfig + "maxPods: x\n"
	kubeadm := "apiVersion: kubeadm.k8s.io/v1beta4\nnodeRegistration: {taints: [{key: a, effect: NoSchedule}]}\nkind: "
	taints := "\n---\n" + kubeletConfig + "registerWithTaints: [{key: b, effect: NoSchedule}]\n"
	files["join.yaml"] = kubeadm + "JoinConfiguration" + taints
	files["init.yaml"] = kubeadm + "InitConfiguration" + taints
	files["twice.yaml"] = files["init.yaml"] + "---\n" + kubeletConfig
	files["emptied.yaml"] = kubeadm + "InitConfiguration\n---\n" + kubeletConfig + "cgroupsPerQOS: false\nenforceNodeAllocatable: []\n"
	files["case.yaml"] = strings.Replace(files["init.yaml"], "kind: Kubelet", "kind: kubelet", 1)
	files["slip.yaml"] = strings.Replace(files["init.yaml"], "KubeletConfiguration", "KubeletConfigration", 1)
	files["typo.yaml"] = kubeletConfig + "maxPod: 7\n"
	files["two/a.yaml"], files["two/b.yaml"] = files["a.yaml"], files["b.yaml"]
	files["k3s.yaml"] = "node-ip: 10.0.0.1\n"
	for _, row := range []struct {
		name, line, says string
		code             int
	}{
		{name: "a file alone needs no kubeconfig", line: "check --strict config:a.yaml", says: "ok"},
		{name: "a file that was not shown", line: "check -- --config=/c", says: "warning[unresolved]"},
		{name: "a default differs", line: "diff config:a.yaml config:b.yaml", says: "~ maxPods: 7 -> 110", code: problem},
		{name: "a lost default", line: "diff config:a.yaml config:b.yaml", says: "- evictionHard nodefs.available=10%", code: problem},
		{name: "a refused file is not compared", line: "diff config:a.yaml config:bad.yaml", says: "bad.yaml:3", code: problem},
		{name: "strict says how to show it", line: "check --strict -- --config=/c", says: "node:ROOT", code: problem},
		{name: "or to waive it", line: "check --strict --waive unresolved=config -- --config=/c", says: "ok"},
		{name: "a field that is not compared", line: "diff config:typo.yaml config:typo.yaml", says: "error[unknown-field]", code: problem},
		{name: "a misspelt waiver", line: "check --waive removed-flag=cloud-confg --", says: `"cloud-config"?`, code: misuse},
		{name: "fields are not flags", line: "render config:a.yaml -- --v=2", says: "error[dropped]: a.yaml", code: problem},
		{name: "in a file known by its contents", line: "render a.yaml", says: "error[dropped]: a.yaml", code: problem},
		{name: "placeholders for a plain file", line: "check --placeholders variables a.yaml", says: "ok: judged 1 place"},
		{name: "and not for a prefix", line: "check --placeholders variables config:a.yaml", says: "no prefix", code: misuse},
		{name: "nor for flags", line: "check --placeholders variables a.yaml -- --v=2", says: "no flags after", code: misuse},
		{name: "an embedded config has no --config-out", line: "render init.yaml", says: "of their own", code: problem},
		{name: "nor in a template", line: "render --placeholders jinja config:a.yaml", says: "error[dropped]: a.yaml", code: problem},
		{name: "unless the flags name the file", line: "render config:a.yaml -- --config=/c --kubeconfig=/k", says: "--config=/c"},
		{name: "with a placeholder", line: "render --placeholders jinja config:a.yaml -- '--config=/{{a}}' --kubeconfig=/k", says: "--config=/"},
		{name: "an empty flag names none", line: "render config:a.yaml -- --config=", says: "error[dropped]: a.yaml", code: problem},
		{name: "the loss is waived", line: "render --waive dropped config:a.yaml", says: "warning[dropped]: a.yaml"},
		{name: "a format's flags were asked for", line: "render kubeadm:init.yaml", says: "warning[unused]: init.yaml"},
		{name: "a drop-in is not written", line: "render config:a.yaml config:b.yaml --config-out c.yaml", says: "error[dropped]: b.yaml", code: problem},
		{name: "two files are not one", line: "explain two", says: "other settings", code: problem},
		{name: "another file would lose fields", line: "render config:a.yaml --config-out b.yaml", says: "evictionHard", code: problem},
		{name: "a worker's taints are a flag", line: "check --merge kubeadm:join.yaml", says: `"b=:NoSchedule"`, code: problem},
		{name: "a control plane's are not", line: "check --merge kubeadm:init.yaml", says: "ok"},
		{name: "nodeadm's cgroups", line: "render --to nodeadm -- --reserved-cpus=0", says: "--kube-reserved-cgroup=", code: problem},
		{name: "once emptied", line: "render --to nodeadm -- --reserved-cpus=0 --kube-reserved-cgroup= --system-reserved-cgroup=", says: "flags:"},
		{name: "a template has its installer's rules", line: "render --placeholders jinja --to kubeadm -- --register-node=false", says: "kubeadm waits"},
		{name: "an installer's own key is explained", line: "explain k3s:k3s.yaml", says: "k3s.yaml:1     --node-ip=10.0.0.1"},
		{name: "a flag that is glued to a key", line: "explain -- --node-labels=a--vault-key=x", says: "a--vault-key=(hidden)"},
		{name: "kubeadm takes one config", line: "check twice.yaml", says: "error[duplicate]: twice.yaml:9", code: problem},
		{name: "kubeadm drops an empty list", line: "check emptied.yaml", says: "enforceNodeAllocatable", code: problem},
		{name: "a kind's letter case", line: "check case.yaml", says: "error[dropped]: case.yaml:6", code: problem},
		{name: "the same for one kubelet", line: "render kubeadm:case.yaml", says: "error[dropped]: case.yaml:6", code: problem},
		{name: "a misspelt kind", line: "check slip.yaml", says: "warning[unresolved]: slip.yaml:6"},
		{name: "nodeadm reserves CPU itself", line: "render --to nodeadm -- --cpu-manager-policy=static", says: "flags:"},
	} {
		t.Run(row.name, func(t *testing.T) {
			f := newFolder(t, files)
			stdout, stderr, code := f.run(row.line, "")
			if code != row.code || !strings.Contains(stdout+stderr, row.says) {
				t.Errorf("exit %d\n%s%s", code, stdout, stderr)
			}
			f.checkWrites(files, nil)
		})
	}
}
