package scan_test

const (
	k0sctlHosts = "apiVersion: k0sctl.k0sproject.io/v1beta1\nkind: Cluster\nspec:\n  hosts:"
	k0sConfig   = "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec:\n  workerProfiles:"
	badProfile  = "{spec: {workerProfiles: [{name: a, values: {maxPods: x}}]}}"
)

var k0sCases = []scanCase{
	{name: "labels and taints", places: 2, text: k0sctlHosts + `
  - role: worker
    kubeletRootDir: /a
    installFlags:
    - --debug
    - --labels="a=b,c=$C"
    - --labels node-role.kubernetes.io/worker=yes #!reserved-label
    - --taints=a=b:NoSchedule,c:NoExecute
    - --taints
    - gpu=yes:NoShedule #!invalid-value
  - role: worker
    installFlags:
    - ${FLAG} #?unresolved
    - --taints=${TAINTS} #?unresolved
`},
	{name: "extra arguments", places: 6, text: k0sctlHosts + `
  - installFlags:
    - --kubelet-extra-args="--kube-reserved='memory=1Gi' --resolv-conf --v=2 --v=2"
  - installFlags:
    - --kubelet-extra-args=--v=2 #!dropped
    - --kubelet-extra-args=--max-pods=x #!invalid-value
  - installFlags:
    - --kubelet-extra-args=--fail-swap-on #!dropped
  - installFlags:
    - --kubelet-extra-args=--max-pods 3 #!dropped
  - installFlags:
    - --kubelet-extra-args=--node-labels=a=b --node-labels=c=d #!dropped
  - installFlags:
    - --labels=a=b
    - --kubelet-extra-args=--node-labels=c=d #!dropped
`},
	{name: "options that k0s lacks", places: 1, text: k0sctlHosts + `
  - role: controller+worker
    installFlags:
    - --kubelet-extra-arg="--max-pods=10" #!dropped
    - --label=a=b #!dropped
    - --tiants a=b:NoSchedule #!dropped
    - --node-labels=a=b #!dropped
    - --no-taints
    - --kubelet-root-dir=/a
    - --kube-controller-manager-extra-args
    - --controllers=taint-eviction-controller
    - --kube-controller-manager-extra-args
    - --cluster-signing-kubelet-client-key-file=a
    - --${PREFIX}labels=a=b
`},
	{name: "a controller", places: 2, text: k0sctlHosts + `
  - role: controller
    installFlags: [--taints=a:Never] #?unused
  - role: controller
    installFlags: [--enable-worker, --taints=a:Never] #!invalid-value
`},
	{name: "k0sctl's release and profiles", version: "own", places: 2, text: `
apiVersion: k0sctl.k0sproject.io/v1beta1
kind: cluster
spec:
  hosts:
  - installFlags: [--kubelet-extra-args=--pod-infra-container-image=a] #!removed-flag
  k0s:
    version: 1.35.1+k0s.0
    config: ` + badProfile + ` #!invalid-value
`},
	{name: "profiles", places: 4, text: k0sConfig + `
  - name: a
    values:
      apiVersion: kubelet.config.k8s.io/v1beta1
      containerRuntimeEndpoint: unix:///a #?dropped
      evictionHard: {} #!dropped
      maxPod: 3 #!unknown-field
  - name: b
    values:
      reservedSystemCPUs: 0-1 #?conflict
  - name: c
    values: {reservedSystemCPUs: 0-1, kubeReservedCgroup: ""}
  - name: default-windows
    values: {maxPods: 3}
`},
	{name: "an older release", version: "1.31", places: 1, text: k0sConfig + `
  - name: a
    values:
      MaxPods: 3
      Logging: {Format: json}
      kubeReserved: {cpu: 1}
      kubeletCgroups: /a #!dropped
      resolvConf: /a #?dropped
`},
	{name: "a number for a string", places: 1, text: k0sConfig + `
  - {name: a, values: {kubeReserved: {cpu: 1}}} #!invalid-value
`},
	{name: "k0smotron's workers", places: 3, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: K0sWorkerConfig
spec:
  args:
  - --kubelet-extra-args="--hostname-override={{ ds.meta_data.hostname }}"
  - --kubelet-extra-args="--max-pods=x" #!invalid-value
  - --kubelet-extra-args="--node-ip=$(hostname -i)" #?unresolved
  - --debug --labels="a=b, c=d" --taints a:Never #!invalid-value
  files:
  - path: /etc/default/kubelet
    content: KUBELET_EXTRA_ARGS=--planted=x #!unknown-flag
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: K0sWorkerConfigTemplate
spec: {template: {spec: {args: [--taints=a:Never]}}} #!invalid-value
`},
	{name: "k0smotron's controllers", places: 5, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: K0sControllerConfig
spec:
  args: [--labels=a=b] #?unused
  k0s: ` + badProfile + ` #!invalid-value
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: K0sControlPlane
spec: {k0sConfigSpec: {args: [--enable-worker, --taints=a:Never]}} #!invalid-value
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: K0sControlPlaneTemplate
spec: {template: {spec: {k0sConfigSpec: {k0s: ` + badProfile + `}}}} #!invalid-value
`},
	{name: "k0smotron's hosted control planes", places: 3, text: `
apiVersion: k0smotron.io/v1beta1
kind: Cluster
spec: {k0sConfig: ` + badProfile + `} #!invalid-value
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: K0smotronControlPlane
spec: {k0sConfig: ` + badProfile + `} #!invalid-value
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: K0smotronControlPlaneTemplate
spec: {template: {spec: {k0sConfig: ` + badProfile + `}}} #!invalid-value
`},
}
