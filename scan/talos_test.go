package scan_test

import (
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/scan"
)

const talos = "machine:\n  kubelet:\n"

var talosCases = []scanCase{
	{name: "variables", places: 1, text: talos + `    clusterDNS: [10.0.0.10, ${DNS}]
    extraArgs:
      node-ip: ${NODE_IP}
      node-labels: zone=$ZONE,bad key=a #!invalid-key
      v: ${LEVEL:-loud} #!invalid-value
    extraConfig:
      maxPods: ${maxPods}
      podPidsLimit: $PIDS
`},
	{name: "a variable for all the flags", places: 1, text: talos + "    extraArgs: ${jsonencode(args)} #?unresolved\n"},
	{name: "a Go template", places: 1, text: talos + `    extraArgs:
      node-ip: {{ .MachineConfig.MachineNetwork.NetworkHostname }}
      {{- if .ClusterConfig }}
      max-pods: many #!invalid-value
      {{- end }}
`},
	{name: "a template with a choice", places: 2, text: `
machine:
  kubelet:
    extraArgs:
      {{- if .A }}
      v: x #!invalid-value
      {{- else }}
      v: y #!invalid-value
      {{- end }}
`},
	{name: "a variable in a JSON patch", places: 1, text: `
- op: add
  path: /machine/kubelet/extraArgs
  value: {node-ip: "${NODE_IP}"}
`},
	{name: "a variable in a KubeletConfig", places: 1, text: "apiVersion: v1alpha1\nkind: KubeletConfig\nconfig:\n  maxPods: ${PODS}\n"},
	{name: "deletions, also as talhelper escapes them", places: 1, text: talos + `    extraArgs:
      v: {$$patch: delete}
    extraConfig:
      maxPods: {$patch: delete}
      featureGates:
        ImageVolume: {$$patch: delete}
`},
	{name: "talhelper's file, for its release", file: "talconfig.yaml", version: "own", places: 2, text: `
clusterName: home
kubernetesVersion: v1.35.0
nodes:
- hostname: a
  patches:
  - "@./kubelet.yaml"
  - |-
    - op: add
      path: /machine/kubelet/extraArgs
      value: {max-pods: many} #!invalid-value
patches:
- |-
  machine:
    kubelet:
      extraArgs:
        node-ip: ${NODE_IP}
        pod-infra-container-image: a #!removed-flag
`},
	{name: "Cluster API's kinds", version: "own", places: 2, text: `
apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
kind: TalosControlPlane
spec:
  version: v1.35.0
  controlPlaneConfig:
    controlplane:
      strategicPatches:
      - |
        machine:
          kubelet:
            extraArgs: {pod-infra-container-image: a} #!removed-flag
---
apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3
kind: TalosConfigTemplate
spec:
  template:
    spec:
      configPatches:
      - {op: add, path: /machine/kubelet/extraArgs, value: {max-pods: many}} #!invalid-value
`},
}

func TestTalosRefusesAnUnknownField(t *testing.T) {
	const refuses = "Talos knows no such key here, and starts no kubelet"
	for _, c := range []struct {
		name, field, cause, fix string
		isWaived                bool
	}{
		{name: "a slip", field: "maxPod: 5", cause: refuses, fix: "maxPods"},
		{name: "letter case", field: "MaxPods: 5", cause: refuses, fix: "maxPods"},
		{name: "within a group", field: "logging: {formt: json}", cause: refuses, fix: "format"},
		{name: "metadata", field: "metadata: {name: a}", cause: refuses},
		{name: "a gate out of place", field: "ImageVolume: true", cause: refuses + "; it belongs under featureGates"},
		{
			name: "a later release's, which Talos may know", field: "singleProcessOOMKill: true",
			cause: "kubelet 1.30 ignores this field, which is new in 1.32", isWaived: true,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			target := flags.Target{Version: "1.30", Waive: []kubeletargs.Code{kubeletargs.Strictness}}
			text := talos + "    extraConfig: {" + c.field + "}\n"
			problems := scan.CheckText("a", []byte(text), scan.Options{Target: target}).Problems()
			if len(problems) != 1 {
				t.Fatal(problems)
			}
			p := problems[0]
			if p.Code != kubeletargs.UnknownField || p.Cause != c.cause || p.Fix != c.fix || p.Warning != c.isWaived {
				t.Errorf("%#v", p)
			}
		})
	}
}
