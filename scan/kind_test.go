package scan_test

const kindCluster = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n"

var kindCases = []scanCase{
	{name: "no settings", text: kindCluster + `nodes: [{}, {role: worker}]
kubeadmConfigPatches:
- |
  kind: ClusterConfiguration
  apiServer: {extraArgs: {v: "2"}}
`},
	{name: "a node's patch mends the cluster's", places: 1, text: kindCluster + `kubeadmConfigPatches:
- |
  kind: InitConfiguration
  nodeRegistration: {kubeletExtraArgs: {max-pods: many, planted: x}}
nodes:
- kubeadmConfigPatches:
  - |
    kind: InitConfiguration
    nodeRegistration: {kubeletExtraArgs: {max-pods: "5", planted: null}}
`},
	{name: "a gate serves a worker's flag", places: 2, text: kindCluster + `featureGates: {CPUManagerPolicyAlphaOptions: true}
nodes:
- kubeadmConfigPatches:
  - |
    kind: KubeletConfiguration
    cpuManagerPolicy: static
    reservedSystemCPUs: "0"
- role: worker
  kubeadmConfigPatches:
  - |
    kind: JoinConfiguration
    nodeRegistration:
      kubeletExtraArgs: {cpu-manager-policy-options: align-by-socket=true}
`},
	{name: "a low threshold under kind's high one", places: 1, text: kindCluster + `kubeadmConfigPatches:
- |
  kind: KubeletConfiguration
  imageGCLowThresholdPercent: 90
  evictionHard: {}
`},
	{name: "kind's high threshold is deleted", places: 1, text: kindCluster + `kubeadmConfigPatches:
- |
  kind: KubeletConfiguration
  imageGCHighThresholdPercent: null
  imageGCLowThresholdPercent: 90 #!conflict
`},
	{name: "no other flag can mend it", places: 1, text: kindCluster + `kubeadmConfigPatches:
- |
  kind: KubeletConfiguration
  cgroupsPerQOS: false #!conflict
`},
	{name: "the image's flag wins", places: 1, text: kindCluster + `kubeadmConfigPatches:
- |
  kind: InitConfiguration
  nodeRegistration:
    kubeletExtraArgs: {runtime-cgroups: /a} #!dropped
`},
	{name: "a patch replaces the labels", places: 2, text: kindCluster + `nodes:
- labels:
    tier: web #!dropped
    again: "yes"
  kubeadmConfigPatches:
  - |
    kind: InitConfiguration
    nodeRegistration:
      kubeletExtraArgs: {node-labels: "ingress-ready=true,again=yes"}
- role: worker
  labels:
    tier: db
    spaced: " a" #!cannot-carry
`},
	{name: "a list before 1.36", places: 1, text: kindCluster + `kubeadmConfigPatches:
- |
  kind: InitConfiguration
  nodeRegistration:
    kubeletExtraArgs: #!syntax
    - {name: v, value: "2"}
`},
	{name: "a list for any release", version: "own", places: 1, text: kindCluster + `kubeadmConfigPatches:
- |
  kind: InitConfiguration
  nodeRegistration:
    kubeletExtraArgs:
    - {name: max-pods, value: many} #!invalid-value
`},
	{name: "lists and maps from 1.36", version: "1.36", places: 1, text: kindCluster + `kubeadmConfigPatches:
- |
  kind: InitConfiguration
  nodeRegistration:
    kubeletExtraArgs: {planted: x}
  ---
  kind: InitConfiguration
  nodeRegistration:
    kubeletExtraArgs:
    - {name: planted}
    - {name: node-labels, value: a=1} #!duplicate
    - {name: node-labels, value: b=2}
    - {name: fail-swap-on} #!dropped
    - {nme: v, value: "2"} #!dropped
- |
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: InitConfiguration
  nodeRegistration:
    kubeletExtraArgs: {v: "2"} #!dropped
`},
	{name: "a patch for each version", version: "own", places: 2, text: kindCluster + `kubeadmConfigPatches:
- |
  apiVersion: kubeadm.k8s.io/v1beta3
  kind: InitConfiguration
  nodeRegistration:
    kubeletExtraArgs: {max-pods: many} #!invalid-value
- |
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: InitConfiguration
  nodeRegistration:
    kubeletExtraArgs: [{name: v, value: loud}] #!invalid-value
`},
	{name: "patches that never apply", places: 2, text: kindCluster + `kubeadmConfigPatches:
- |
  apiVersion: kubeadm.k8s.io #?unused
  kind: InitConfiguration
  nodeRegistration: {kubeletExtraArgs: {v: "2"}}
- |
  apiVersion: kubeadm.k8s.io/v1beta4 #?unused
  kind: JoinConfiguration
  nodeRegistration: {kubeletExtraArgs: {v: "2"}}
- |
  apiVersion: kubelet.config.k8s.io/v1 #?unused
  kind: KubeletConfiguration
  maxPods: 5
- |
  nodeRegistration: {kubeletExtraArgs: {v: "2"}} #?unused
nodes:
- role: control-plane
- role: worker
  kubeadmConfigPatches:
  - |
    kind: KubeletConfiguration #?unused
    maxPods: 5
`},
	{name: "a repeated key", places: 1, text: kindCluster + `kubeadmConfigPatches:
- |
  kind: KubeletConfiguration
  maxPods: 5 #!duplicate
  maxPods: 6
`},
	{name: "operations", version: "1.36", places: 1, text: kindCluster + `nodes: [{labels: {a: b}}]
kubeadmConfigPatchesJSON6902:
- kind: InitConfiguration
  patch: |
    - {op: add, path: /nodeRegistration/kubeletExtraArgs/-, value: {name: node-labels, value: c=d}}
    - {op: replace, path: /nodeRegistration/kubeletExtraArgs/0/value, value: "a b"} #!cannot-carry
    - {op: add, path: /nodeRegistration/kubeletExtraArgs/v, value: "2"} #!invalid-key
    - {op: remove, path: /skipPhases}
- kind: KubeletConfiguration
  patch: |
    - {op: remove, path: /evictionHard/nodefs.available}
    - {op: replace, path: /maxPods, value: 5} #!invalid-key
    - {op: copy, from: /cgroupRoot, path: /systemCgroups} #?unresolved
`},
	{name: "a patch that is no YAML", text: kindCluster + `kubeadmConfigPatches:
- |
  kind: InitConfiguration
  nodeRegistration: a: b #!syntax
`},
	{name: "a template", file: "kind.yaml.tpl", places: 1, text: kindCluster + `nodes:
- labels: {a: b}
  kubeadmConfigPatches:
  - |
    kind: InitConfiguration
    apiVersion: ${version}
    nodeRegistration:
      kubeletExtraArgs:
        node-labels: ${labels}
        ${more} #?unresolved
        v: loud #!invalid-value
`},
}
