package main

import (
	"regexp"
	"strings"
	"testing"
)

var faulty = map[string]string{
	"n/etc/systemd/system/kubelet.service": "[Service]\nEnvironment=\"KUBELET_EXTRA_ARGS=--node-labels=gpu=yes\"\nEnvironmentFile=/env\n" +
		"ExecStart=/usr/bin/kubelet --max-pods=50 $KUBELET_EXTRA_ARGS\n",
	"n/env": "KUBELET_EXTRA_ARGS=\n",

	"m/etc/systemd/system/kubelet.service": "[Service]\nExecStart=/usr/bin/kubelet\nEnvironment=A=b # c\n",

	"o/etc/systemd/system/kubelet.service": "[Service]\nExecStart=${BIN}/kubelet\n",

	"want.yaml":     "labels: {gpu: 'yes'}\nflags: {max-pods: 200}\n",
	"octal":         "--max-pods=010",
	"c.yaml":        kubeletConfig + "registerWithTaints: [{key: a, effect: NoSchedule}]\n",
	"config":        kubeletConfig + "maxPods: 5\n",
	`it's, "a".yml`: kubeletConfig + "maxPods: 5\n",
	"typo.yaml":     kubeletConfig + "maxPod: 5\nmaxPods: 6\n",
	"repo/ok.yaml":  kubeletConfig + "maxPods: 5\nevictionHard: {memory.available: 1Gi}\n",
	"repo/x.nix":    "a = \"--kubelet-extra-args --v=2\";\n",
	"two/a.sh":      "/etc/eks/bootstrap.sh c --kubelet-extra-args '--max-pods=5'\n",
	"two/b.sh":      "/etc/eks/bootstrap.sh c --kubelet-extra-args '--max-pods=010'\n",
}

// advised returns the options that an output advises.
func advised(output string) string {
	var options string
	for _, match := range regexp.MustCompile(`(?m)(--waive .*?)( if kubelet gets|$)`).FindAllStringSubmatch(output, -1) {
		options += " " + match[1]
	}
	return options
}

func TestAnAdvisedWaiverIsNarrowAndWorks(t *testing.T) {
	for _, row := range []struct{ command, rest, advice string }{
		{"render", "config:c.yaml", "--waive dropped=c.yaml"},
		{"render", "config:config", "--waive dropped=./config"},
		{"render", `config:"it's, \"a\".yml"`, `"dropped=it`},
		{"render", "config:c.yaml config:config", "--waive dropped=c.yaml --waive dropped=./config"},
		{"render", "--placeholders jinja config:c.yaml", "--waive dropped=c.yaml"},
		{"check --strict", "-- --config=/c --config-dir=/d", "unresolved=config,unresolved=config-dir"},
		{"check --strict", "repo", "unresolved=repo/x.nix"},
		{"check --strict", "node:m", "dropped=etc/systemd/system/kubelet.service"},
		{"check --strict", "--kubelet-version 1.34 -- --pod-infra-container-image=p", "going-away=pod-infra-container-image"},
		{"check --strict", "--kubelet-version 1.99 -- --feature-gates=NodeSwap2=true", "unknown-gate=NodeSwap2"},
		{"check --strict", "--waive unknown-gate=NodeSwap2 --", "invalid-target=NodeSwap2"},
	} {
		t.Run(row.command+" "+row.rest, func(t *testing.T) {
			f := newFolder(t, faulty)
			stdout, stderr, code := f.run(row.command+" "+row.rest, "")
			advice := advised(stdout + stderr)
			if code != problem || !strings.Contains(advice, row.advice) {
				t.Fatalf("exit %d\n%s%s", code, stdout, stderr)
			}
			stdout, stderr, code = f.run(row.command+advice+" "+row.rest, "")
			if code != fine || advised(stdout+stderr) != "" {
				t.Errorf("with%s: exit %d\n%s%s", advice, code, stdout, stderr)
			}
		})
	}
}

func TestWaiversAndFaultsThatKubeletStartsWith(t *testing.T) {
	f := newFolder(t, faulty)
	for _, row := range []struct {
		line        string
		code        int
		says, never string
	}{
		{line: "check --strict --waive dropped=max-pods -- --max-pods=010", says: "(waived)\n"},
		{line: "check --strict --json --waive strictness node:n", says: `"waived": true`},
		{line: "check --strict --waive strictness -- --cgroup-driver=system", says: "(waived)\n"},
		{line: "check --strict --waive strictness -- --max-pods=010 --config=/c", code: problem, says: "--waive unresolved=config\n"},
		{line: "check --strict --waive unresolved,defaults-changed repo", never: "warning["},
		{line: "render --waive dropped=c.yaml config:c.yaml -- --register-with-taints=", code: problem, says: "would drop the taint"},
		{line: "check --waive strictness,dropped node:o", code: problem, says: "error["},
		{line: "render node:m", says: "warning[dropped]"},
		{line: "render --waive dropped node:m", never: "warning[dropped]"},
		{line: "render --waive dropped --placeholders jinja node:m", never: "warning[dropped]"},
		{line: "render --waive dropped node:m --config-out new.yaml", never: "warning[dropped]"},
		{line: "explain --waive dropped node:m", never: "warning[dropped]"},
		{line: "render --waive unused kubeadm:-", never: "warning[unused]"},
		{line: "render --waive strictness two", code: problem, says: "other settings"},

		{line: "diff want.yaml node:n", code: problem, says: "~ --max-pods: 200 -> 50\n- --node-labels gpu=yes\nerror["},
		{line: "diff shell:octal shell:octal", code: problem, says: "error[dropped]"},
		{line: "diff --waive dropped=max-pods shell:octal shell:octal", says: "(waived)\n"},
		{line: "diff shell:octal config:config", code: problem, says: "~ maxPods: 8 -> 5"},
		{line: "diff config:typo.yaml config:config", code: problem, says: "~ maxPods: 6 -> 5"},
		{line: "diff --waive unknown-field=maxPod config:typo.yaml config:typo.yaml", never: "error["},
	} {
		const kubeadm = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n---\n" + kubeletConfig + "maxPods: 5\n"
		stdout, stderr, code := f.run(row.line, kubeadm)
		output := stdout + stderr
		if code != row.code || !strings.Contains(output, row.says) || row.never != "" && strings.Contains(output, row.never) {
			t.Errorf("%s: exit %d\n%s", row.line, code, output)
		}
	}
}
