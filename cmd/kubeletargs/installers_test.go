package main

import (
	"strings"
	"testing"
)

const (
	nodeConfig  = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {name: a}\n  kubelet: "
	talosWorker = "version: v1alpha1\nmachine:\n  type: worker\n"
	talosNode   = talosWorker + "---\n{apiVersion: v1alpha1, kind: KubeletConfig}\n" +
		"---\napiVersion: v1alpha1\nkind: KubeNodeConfig\n"
	bootstrapCall = "#!/bin/bash\n/etc/eks/bootstrap.sh c --kubelet-extra-args --v=2"
	rsaSuite      = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"
	ecdsaSuite    = "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"
)

var installerInputs = map[string]string{
	"grace.yaml":   nodeConfig + "{config: {shutdownGracePeriod: 20s}}",
	"removed.yaml": nodeConfig + "{flags: [--keep-terminated-pod-volumes]}",
	"nodeadm.yaml": nodeConfig + "{flags: [--max-pods=50]}",
	"class.yaml": "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\n" +
		"spec: {amiSelectorTerms: [{alias: al2023@latest}], kubelet: {maxPods: 50}}",
	"eni.sh":        bootstrapCall,
	"default.sh":    bootstrapCall + " --use-max-pods false",
	"worker.yaml":   talosWorker,
	"seccomp.yaml":  talosWorker + "  kubelet: {defaultRuntimeSeccompProfileEnabled: true}",
	"b.yaml":        talosWorker + "  nodeLabels: {a: b}",
	"c.yaml":        talosWorker + "  nodeLabels: {a: c}",
	"open.yaml":     talosWorker + "  nodeLabels: {a: '${A}'}",
	"node-b.yaml":   talosNode + "labels: {a: b}",
	"node-c.yaml":   talosNode + "labels: {a: c}\ntaints: {t: 'v:NoSchedule'}",
	"both.yaml":     "flags: {tls-cipher-suites: '" + rsaSuite + "," + ecdsaSuite + "'}",
	"reversed.yaml": "flags: {tls-cipher-suites: '" + ecdsaSuite + "," + rsaSuite + "'}",
	"one.yaml":      "flags: {tls-cipher-suites: " + rsaSuite + "}",
	"secret.yaml": "apiVersion: v1\nkind: Secret\nstringData:\n  a.toml: |\n" +
		"    [settings.kubernetes]\n    hostname-override = \"Hunter2\"\n",
	"percent.toml": "[settings.kubernetes.eviction-hard]\n\"memory.available\" = \"12%%\"\n",
}

func TestWhatIsSaidOfInstallers(t *testing.T) {
	f := newFolder(t, installerInputs)
	for _, c := range []struct {
		line, has, lacks string
		code             int
	}{
		{line: "check grace.yaml", has: "from kubelet 1.34 this is an error: nodeadm sets shutdownGracePeriodCriticalPods"},
		{line: "check --strict grace.yaml", has: "[going-away]: grace.yaml:5", code: problem},
		{line: "check --strict --waive going-away=shutdownGracePeriod grace.yaml", has: "0 warnings"},
		{line: "check --strict --kubelet-version 1.33 grace.yaml", has: "0 warnings"},
		{line: "check removed.yaml", has: "removes this flag", lacks: "this is an error"},
		{line: "explain grace.yaml", has: "no release is named, and those after 1.33 find more errors"},
		{line: "explain nodeadm.yaml", has: "(nodeadm)", lacks: "no release is named"},
		{line: "explain worker.yaml", has: "systemReserved memory: 384Mi"},
		{line: "explain --json b.yaml", has: `"configuration"`},
		{line: "diff eni.sh nodeadm.yaml", has: "~ shutdownGracePeriod", lacks: "tlsCipherSuites", code: problem},
		{line: "check secret.yaml", has: "takes only a name of lower-case", lacks: "Hunter2", code: problem},
		{line: "check percent.toml", has: `below 100%; the value is "12%%"`, code: problem},
	} {
		out, _, code := f.run(c.line, "")
		if code != c.code || !strings.Contains(out, c.has) || c.lacks != "" && strings.Contains(out, c.lacks) {
			t.Errorf("%s: want %q and no %q, got code %d and:\n%s", c.line, c.has, c.lacks, code, out)
		}
	}
}

func TestDiffShowsADifferenceOrSaysWhatItLeftOut(t *testing.T) {
	f := newFolder(t, installerInputs)
	for _, c := range []struct{ inputs, changes, note string }{
		{"nodeadm.yaml class.yaml", "+ registerWithTaints karpenter.sh/unregistered:NoExecute\n", "registerWithTaints\n"},
		{"class.yaml class.yaml", "", ""},
		{"default.sh eni.sh", "", "not compared, since a side's value is not fully known: maxPods\n"},
		{"eni.sh eni.sh", "", ""},
		{"b.yaml c.yaml", "~ nodeLabels a: b -> c\n", ""},
		{"b.yaml worker.yaml", "- nodeLabels a=b\n", ""},
		{"b.yaml open.yaml", "", "known: nodeLabels\n"},
		{"node-b.yaml node-c.yaml", "~ nodeLabels a: b -> c\n+ nodeTaints t=v:NoSchedule\n", "registerWithTaints\n"},
		{"worker.yaml seccomp.yaml", "~ seccompDefault: false -> true\n", ""},
		{"both.yaml reversed.yaml", "", ""},
		{"one.yaml both.yaml", "~ --tls-cipher-suites: " + rsaSuite + " -> " + rsaSuite + "," + ecdsaSuite + "\n", ""},
	} {
		out, errs, code := f.run("diff "+c.inputs, "")
		hasNote := strings.HasSuffix(errs, c.note) && (errs == "") == (c.note == "")
		if out != c.changes || !hasNote || (code == fine) != (c.changes == "") {
			t.Errorf("%s: got code %d and:\n%s%s", c.inputs, code, out, errs)
		}
	}
}
