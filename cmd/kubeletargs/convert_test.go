package main

import (
	"strings"
	"testing"
)

func TestAConversionLosesNothingInSilence(t *testing.T) {
	const call = "#!/bin/sh\n/etc/eks/bootstrap.sh a --kubelet-extra-args "
	const join = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nspec:\n" +
		"  joinConfiguration:\n    nodeRegistration:\n      kubeletExtraArgs: {v: '2'}\n"
	f := newFolder(t, map[string]string{
		"more.sh":    call + `"--v=2 $TAINT_FLAGS"`,
		"default.sh": call + `"--max-pods=${MAX:=60}"`,
		"ip.yaml":    "node-ip: 10.0.0.1\nkubelet-arg: [v=2]",
		"v.yaml":     "flags: {v: 2}",
		"name.yaml":  join + "      name: '{{ local_hostname }}'\n",
		"file.yaml":  join + "  files: [{path: /etc/default/kubelet, content: KUBELET_EXTRA_ARGS=--max-pods=x}]\n",
		"field.j2":   "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: {{ a }}\n",
		"talconfig.yaml": "clusterName: a\nendpoint: https://a\nnodes:\n" +
			"- {hostname: a, ipAddress: 10.0.0.1, nodeLabels: {a: b}}\n- {hostname: b, ipAddress: 10.0.0.2, nodeLabels: {a: c}}\n",
		"if.yaml.j2": "kubelet-arg:\n{% if a %}\n- v=2\n{% endif %}\n",
	})
	for _, row := range []struct {
		line           string
		code           int
		stdout, stderr string // of the latter, a part
	}{
		{"render more.sh", 1, "", "more.sh:2"},
		{"diff more.sh v.yaml", 1, "", "--waive unresolved=more.sh"},
		{"render --waive unresolved=more.sh more.sh", 0, "--v=2\n", "(waived)"},
		{"render default.sh", 1, "", "--waive unresolved=MAX"},
		{"render --waive unresolved=MAX default.sh", 0, "--max-pods=60\n", "(waived)"},
		{"render if.yaml.j2", 1, "", "can only be checked"},
		{"render field.j2 --config-out out.yaml", 1, "", "field.j2:3"},
		{"diff field.j2 field.j2", 1, "", "can only be checked"},
		{"diff talconfig.yaml talconfig.yaml", 1, "", "--place"},
		{"render ip.yaml", 0, "--node-ip=10.0.0.1 --v=2\n", ""},
		{"render --to k3s ip.yaml", 0, "kubelet-arg:\n- \"v=2\"\n", "keep the key"},
		{"diff v.yaml ip.yaml", 1, "+ --node-ip=10.0.0.1\n", ""},
		{"render name.yaml", 1, "", "--hostname-override"},
		{"render cluster-api:file.yaml", 0, "--v=2\n", "file.yaml:7"},
	} {
		stdout, stderr, code := f.run(row.line, "")
		if code != row.code || stdout != row.stdout || !strings.Contains(stderr, row.stderr) {
			t.Errorf("%s: exit code %d\n%s%s", row.line, code, stdout, stderr)
		}
	}
}
