package scan_test

const (
	kopsCluster = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata: {name: a}\nspec:\n"
	kopsGroup   = "apiVersion: kops.k8s.io/v1alpha2\nkind: InstanceGroup\nspec:\n"
)

var kopsCases = []scanCase{
	{name: "each shape of key", places: 2, text: kopsCluster + `  kubelet:
    anonymousAuth: no
    maxPods: -1 #!invalid-value
    resolvConf: ""
    cpuManagerPolicy: ""
    nvidiaGPUs: 0
    featureGates:
      MemoryQoS: "true"
      InTreePluginAWSUnregister: "true" #!removed-gate
    kubeReserved:
      memory: 1Gi
      cpu: 1 #!invalid-value
    allowedUnsafeSysctls:
    - net.core.somaxconn
    - vm.swappiness #!not-namespaced
  masterKubelet:
    memorySwapBehavior: Some #!invalid-value
    networkPluginName: cni #!removed-flag
`},
	{name: "keys that kOps passes over", places: 1, text: kopsCluster + `  controlPlaneKubelet: {maxPods: 1} #!dropped
  Kubelet: {maxPods: 1} #!dropped
  kubeProxy: {enabled: false}
  kubelet:
    maxpods: 1 #!dropped
    clientCAFile: /a #!dropped
    serverTLSBootstrap: true #!dropped
    evictionPressureTransitionPeriod: 0s #!dropped
`},
	{name: "what kOps overwrites or breaks", places: 1, text: kopsCluster + `  kubelet:
    clientCaFile: /a #!dropped
    imageMinimumGCAge: 5m #?unknown-flag
    evictionMinimumReclaim: "memory.available=1Mi, nodefs.available=1Gi" #?syntax
`},
	{name: "blanks in the config file", version: "own", places: 1, text: kopsCluster + `  kubernetesVersion: 1.36.0
  kubelet:
    evictionMinimumReclaim: "memory.available=1Mi, nodefs.available=1Gi"
`},
	{name: "the names of v1alpha3", places: 1, text: `
apiVersion: kops.k8s.io/v1alpha3
kind: Cluster
spec:
  controlPlaneKubelet:
    authenticationTokenWebhookCacheTTL: soon #!invalid-value
`},
	{name: "labels and taints", places: 1, text: kopsGroup + `  nodeLabels:
    node-role.kubernetes.io/spot: ""
    team: a b #!invalid-value
    pool: ${POOL}
  taints:
  - a=b:NoSchedule
  - c:NoExecute
  - d=e:Never #!invalid-value
  - ${TAINT} #?unresolved
  - f=${VALUE}:${EFFECT}
  kubelet:
    taints: ["a=b:NoSchedule"]
    nodeLabels: {node-role.kubernetes.io/a: ""}
`},
	{name: "a group has its cluster's release", version: "own", places: 2, text: kopsCluster + `  kubernetesVersion: 1.34.1
---
` + kopsGroup + `  kubelet:
    featureGates: {InTreePluginAWSUnregister: "true"} #!removed-gate
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  labels: {kops.k8s.io/cluster: another}
spec:
  kubelet:
    featureGates: {InTreePluginAWSUnregister: "true"} #?going-away
`},
	{name: "the older group", places: 2, text: `
apiVersion: kops/v1alpha2
kind: Cluster
spec:
  kubelet: {maxPods: -1} #!invalid-value
---
apiVersion: kops/v1alpha2
kind: InstanceGroup
spec:
  taints: ["a=b:Never"] #!invalid-value
`},
	{name: "a template", places: 1, text: kopsCluster + `  kubelet:
    maxPods: {{ .maxPods }}
    shutdownGracePeriod: {{ .period }}
    cpuManagerPolicy: fixed #!invalid-value
`},
}
