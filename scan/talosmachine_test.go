package scan_test

// These start a whole machine config, to which no patch adds.
const (
	talosWorker       = "version: v1alpha1\nmachine:\n  type: worker\n"
	talosControlPlane = "version: v1alpha1\nmachine:\n  type: controlplane\n"
)

var talosMachineCases = []scanCase{
	{name: "a period under Talos's for critical pods", places: 1, text: talosWorker + `  kubelet:
    extraConfig:
      shutdownGracePeriod: 5s #!conflict
`},
	{name: "which another patch may set", places: 1, text: talos + `    extraConfig:
      shutdownGracePeriod: 5s #?conflict
`},
	{name: "a period for critical pods within Talos's", places: 1, text: talos + `    extraConfig:
      shutdownGracePeriodCriticalPods: 20s
      syncFrequency: null
`},
	{name: "Talos's JSON logs", places: 1, text: talosWorker + `  kubelet:
    extraArgs: {vmodule: a=1} #!conflict
`},
	{name: "which a placeholder may turn off", places: 1, text: talosWorker + `  kubelet:
    extraArgs: {vmodule: a=1} #?conflict
    extraConfig: ${fields} #?unresolved
`},
	{name: "what Talos overwrites or leaves out", places: 1, text: talos + `    credentialProviderConfig: {providers: []}
    clusterDNS: [192.0.2.1] #!dropped
    extraArgs:
      image-credential-provider-config: /a #!dropped
    extraConfig:
      clusterDNS: [192.0.2.2]
      containerRuntimeEndpoint: unix:///run/other.sock #!dropped
      staticPodURL: http://127.0.0.1:8080/pods #!dropped
      streamingConnectionIdleTimeout: 0s #!dropped
      enforceNodeAllocatable: [] #!dropped
      evictionHard: {} #!dropped
`},
	{name: "YAML 1.1's words", places: 1, text: talos + `    extraConfig:
      serverTLSBootstrap: yes #!invalid-value
      featureGates: {MemoryQoS: off} #!invalid-value
      failSwapOn: True
      providerID: no
      registerWithTaints: [{key: gpu, value: yes, effect: NoSchedule}]
`},
	{name: "an empty argument", places: 1, text: talos + `    extraArgs:
      max-pods: "" #?dropped
      enforce-node-allocatable: [""]
`},
	{name: "an empty argument before Talos 1.13", version: "1.30", places: 1, text: talosWorker + `  kubelet:
    extraArgs:
      max-pods: "" #!invalid-value
`},
	{name: "which in a patch replaces no earlier one", version: "1.30", places: 1, text: talos + `    extraArgs:
      feature-gates: "" #?dropped
`},

	{name: "labels and taints that nobody may apply", places: 1, text: `
machine:
  nodeLabels:
    bad key: a #!invalid-key
    a: b c #!invalid-value
    number: 1.10
    empty: ~
  nodeTaints:
    a: b:NoSchedul #!invalid-value
    b: NoSchedule
    c: :NoExecute
    d: value #!invalid-value
`},
	{name: "a patch for any type of machine", places: 1, text: `
machine:
  nodeLabels: {node-role.kubernetes.io/gpu: "", zone: "${ZONE}", "${KEY}": a, old: {$patch: delete}}
  nodeTaints: {gpu: NoSchedule, a: "${TAINT}"}
`},
	{name: "the control plane may apply anything", places: 1, text: talosControlPlane + `  nodeLabels: {node-role.kubernetes.io/gpu: ""}
  nodeTaints: {gpu: NoSchedule}
`},
	{name: "a worker", places: 1, text: talosWorker + `  nodeLabels:
    node-role.kubernetes.io/gpu: "" #!reserved-label
    topology.kubernetes.io/zone: a
  nodeTaints: {gpu: NoSchedule} #?dropped
`},
	{name: "a worker's taints before Talos 1.14", version: "1.31", places: 1, text: talosWorker + `  nodeTaints: {gpu: NoSchedule} #!dropped
`},
	{name: "which another patch may register", version: "1.31", places: 1, text: `
machine:
  type: worker
  nodeTaints: {gpu: NoSchedule} #?dropped
`},
	{name: "a worker's taints from Talos 1.14", version: "1.37", places: 1, text: talosWorker + "  nodeTaints: {gpu: NoSchedule}\n"},
	{name: "labels and taints beside kubelet's", version: "1.37", places: 1, text: talosWorker + `  kubelet:
    extraArgs:
      node-labels: a=1,b=2
      register-with-taints: a=1:NoSchedule,b=2:NoSchedule
  nodeLabels:
    a: "1"
    b: "3" #?unused
  nodeTaints:
    a: 1:NoSchedule
    b: 3:NoSchedule #?unused
    c: NoSchedule #!dropped
`},
	{name: "a taint that a field registers", version: "1.31", places: 1, text: talosWorker + `  kubelet:
    extraConfig:
      registerWithTaints: [{key: a, effect: NoSchedule}]
  nodeTaints: {a: NoSchedule}
`},
	{name: "no Node", places: 1, text: talosWorker + `  kubelet: {skipNodeRegistration: yes}
  nodeLabels: {a: b} #?unused
  nodeTaints: {a: NoSchedule} #?unused
`},
	{name: "the documents of one machine", places: 2, text: talosWorker + `---
apiVersion: v1alpha1
kind: KubeNodeConfig
labels: {node-role.kubernetes.io/gpu: ""} #!reserved-label
taints: {gpu: NoSchedule}
---
apiVersion: v1alpha1
kind: KubeCredentialProviderConfig
configuration: {providers: []}
---
apiVersion: v1alpha1
kind: KubeletConfig
extraArgs: {image-credential-provider-bin-dir: /a} #!dropped
config: {shutdownGracePeriod: 5s} #!conflict
`},
	{name: "talhelper's nodes", file: "talconfig.yaml", places: 3, text: `
clusterName: home
nodes:
- hostname: a
  controlPlane: true
  nodeLabels: {node-role.kubernetes.io/gpu: ""}
- hostname: b
  nodeLabels: {node-role.kubernetes.io/gpu: ""} #!reserved-label
worker:
  nodeTaints: {gpu: Never} #!invalid-value
`},
}
