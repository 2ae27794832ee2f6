package main

import (
	"strings"
	"testing"
)

// answerFields has the fields by which a whole answer is known, and those that it cannot lack.
const answerFields = `{"enableServer":true,"syncFrequency":"1m0s","cpuCFSQuotaPeriod":"100ms","maxPods":50,
"streamingConnectionIdleTimeout":"0s","featureGates":{"KubeletInUserNamespace":true,"RotateKubeletServerCertificate":true},
"staticPodPath":"/etc/kubernetes/manifests","kubeReserved":{"cpu":"100m","memory":"1Gi"},
"staticPodURLHeader":{"Authorization":["hunter2"]},"containerRuntimeEndpoint":"unix:///run/cri.sock"}`

func TestDiffWithARunningKubelet(t *testing.T) {
	const header = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	const template = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nspec: {joinConfiguration: {nodeRegistration: {"
	f := newFolder(t, map[string]string{
		"newer.json":     `{"kubeletconfig":{"memoryReservationPolicy":"None",` + answerFields[1:] + `}`,
		"older.json":     `{"kubeletconfig":{"memoryThrottlingFactor":0.9,` + answerFields[1:] + `}`,
		"node.json":      `{"kubeletconfig":` + answerFields + `}`,
		"unwrapped.json": answerFields,
		"k3s.json":       `{"kubeproxy.config.k8s.io":{"mode":""},"kubeletconfig":` + answerFields + `}`,
		"other.json":     `{"kubeletconfig":` + strings.NewReplacer("50", "60", "hunter2", "hunter3").Replace(answerFields) + `}`,
		"excerpt.json":   `{"kubeletconfig":{"maxPods":50}}`,
	})
	for _, row := range []struct{ input, other, want string }{
		{"node.json", "labels: {a: b}\nflags: {max-pods: 50, node-ip: 192.0.2.1}", ""},
		{"node.json", "flags: {max-pods: 60}", "~ maxPods: 50 -> 60\n"},
		{"unwrapped.json", "flags: {max-pods: 60}", "~ maxPods: 50 -> 60\n"},
		{"k3s.json", "flags: {max-pods: 60}", "~ maxPods: 50 -> 60\n"},
		{"node.json", "flags: {feature-gates: {KubeletInUserNamespace: true}}", ""},
		{"node.json", "flags: {streaming-connection-idle-timeout: 0s, read-only-port: 0, eviction-hard: {}}", ""},
		{"node.json", "flags: {read-only-port: 10255}", "~ readOnlyPort: 0 -> 10255\n"},
		{"node.json", "KUBELET_EXTRA_ARGS=--max-pods=60", "~ maxPods: 50 -> 60\n"},
		{"node.json", "[Service]\nExecStart=kubelet --hostname-override=%H --max-pods=60", "~ maxPods: 50 -> 60\n"},
		{"node.json", header + "maxPods: 60\nstaticPodPath: manifests", "~ maxPods: 50 -> 60\n"},
		{"node.json", header + "kubeReserved: {cpu: 100m}", "- kubeReserved memory=1Gi\n"},
		{"node.json", "flags: {kube-reserved: {cpu: 100m}}", ""},
		{"node.json", "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec: {kubelet: {config: {maxPods: 50}}}", ""},
		{"node.json", f.read("k3s.json"), ""},
		{"node.json", f.read("other.json"), "~ maxPods: 50 -> 60\n~ staticPodURLHeader Authorization: (hidden) -> (hidden)\n"},
		{"node.json", f.read("excerpt.json"), ""},
		{"node.json", template + "name: '{{ host }}', kubeletExtraArgs: {max-pods: '60', node-ip: '{{ ip }}'}}}}", "~ maxPods: 50 -> 60\n"},
		{"excerpt.json", "flags: {max-pods: 50, read-only-port: 10255}", ""},
	} {
		stdout, stderr, code := f.run("diff "+row.input+" -", row.other)
		if stdout+stderr != row.want || (code == fine) != (row.want == "") {
			t.Errorf("%s against %s: exit code %d\n%s%s", row.input, row.other, code, stdout, stderr)
		}
	}
	for _, other := range []string{
		template + "kubeletExtraArgs: {max-pods: '{{ n }}'}}}}",
		"machine: {kubelet: {extraConfig: {maxPods: '${N}'}}}",
	} {
		stdout, stderr, code := f.run("diff node.json -", other)
		if stdout != "" || !strings.HasSuffix(stderr, "is not fully known: maxPods\n") || code != fine {
			t.Errorf("against %s: exit code %d\n%s%s", other, code, stdout, stderr)
		}
	}
	const group = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {version: '1.30'}\nnodeGroups: [{maxPodsPerNode: 50}]"
	if stdout, stderr, code := f.run("diff newer.json -", group); code != fine {
		t.Errorf("an answer of a later release than the file's:\n%s%s", stdout, stderr)
	}
	if stdout, stderr, _ := f.run("diff older.json newer.json", ""); stderr != "" || !strings.Contains(stdout, "+ memoryReservationPolicy=None") {
		t.Errorf("answers of two releases:\n%s%s", stdout, stderr)
	}
	for _, line := range []string{"explain node.json", "explain --json node.json", "check node.json", "diff --json node.json other.json"} {
		if stdout, stderr, _ := f.run(line, ""); stdout == "" || strings.Contains(stdout+stderr, "hunter") {
			t.Errorf("%s:\n%s%s", line, stdout, stderr)
		}
	}
	if _, stderr, code := f.run("render node.json", ""); code != misuse || !strings.Contains(stderr, "/configz") {
		t.Errorf("render: exit code %d\n%s", code, stderr)
	}
}

func TestPlacePicksOneOfSeveral(t *testing.T) {
	pool := func(name, pods string) string {
		return "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nmetadata: {name: " + name + "}\n" +
			"spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {max-pods: '" + pods + "'}}}}\n---\n"
	}
	f := newFolder(t, map[string]string{
		"pools.yaml": pool("web", "10") + pool("web-2", "20") + pool("db", "30"),
		"one.yaml":   pool("db", "30"),
		"spec.yaml":  "flags: {max-pods: 30}",
	})
	for _, row := range []struct {
		line string
		code int
		says string
	}{
		{"render pools.yaml", problem, "--place"},
		{"render --place DB pools.yaml", fine, "--max-pods=30"},
		{"render --place web pools.yaml", fine, "--max-pods=10"},
		{"render --place web-2 pools.yaml", fine, "--max-pods=20"},
		{"render --place pools.yaml:9 pools.yaml", fine, "--max-pods=20"},
		{"explain --place db pools.yaml", fine, "--max-pods=30"},
		{"diff --place web pools.yaml spec.yaml", problem, "10 -> 30"},
		{"render --place we pools.yaml", misuse, `matches 2 places: "pools.yaml:4: KubeadmConfig web, join", "pools.yaml:9`},
		{"render --place cache pools.yaml", misuse, "pools.yaml:14: KubeadmConfig db"},
		{"render --place web one.yaml", misuse, "matches no place of one.yaml"},
		{"render --place web -- --v=2", misuse, "no input has places"},
		{"render --place= pools.yaml", misuse, "--place is empty"},
	} {
		if stdout, stderr, code := f.run(row.line, ""); code != row.code || !strings.Contains(stdout+stderr, row.says) {
			t.Errorf("%s: exit code %d\n%s%s", row.line, code, stdout, stderr)
		}
	}
}
