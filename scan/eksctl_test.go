package scan_test

const clusterConfig = `
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: "${NAME}", version: "1.32"}
`

var eksctlCases = []scanCase{
	{name: "each group is a place", places: 3, text: clusterConfig + `nodeGroups:
- name: a
  maxPodsPerNode: -1 #!invalid-value
  labels:
    tier: $TIER
    list: a,b #!invalid-value
    node-role.kubernetes.io/worker: "" #!reserved-label
  taints:
    a: NoSchedule
    b: "c:NoSchedule"
    d: e #!invalid-value
  kubeletExtraConfig:
    allowedUnsafeSysctls: [fs.aio-max-nr] #!not-namespaced
    clusterDNS: [169.254.20.10] #?dropped
    evictionSoft: {memory.available: 1Gi} #!conflict
- {name: b, maxPodsPerNode: 0, taints: [], tags: {a: b}}
managedNodeGroups:
- name: c
  taints:
  - {key: a, effect: NoSchedule}
  - {key: a, effect: NO_EXECUTE} #!invalid-value
  kubeletExtraConfig: {maxPods: 3} #!dropped
`},
	{name: "the cluster's release", version: "own", places: 1, text: clusterConfig + `nodeGroups:
- kubeletExtraConfig:
    mergeDefaultEvictionSettings: true #!unknown-field
`},
	{name: "Amazon Linux 2 merges maps into its own file", version: "own", places: 2, text: clusterConfig + `nodeGroups:
- amiFamily: AmazonLinux2
  kubeletExtraConfig:
    clusterDNS: [169.254.20.10]
    cpuManagerPolicy: static
    kubeReserved: {memory: 1Gi}
- amiFamily: AmazonLinux2
  kubeletExtraConfig:
    systemReservedCgroup: ""
    reservedSystemCPUs: 0-1 #!conflict
`},
	{name: "commands", version: "own", places: 3, text: clusterConfig + `nodeGroups:
- labels: {a: b}
  taints: {a: NoSchedule} #?unused
  kubeletExtraConfig: {maxPods: 3} #?unused
  preBootstrapCommands:
  - echo KUBELET_EXTRA_ARGS=--planted=x > /etc/default/kubelet #!unknown-flag
  overrideBootstrapCommand: |
    #!/bin/bash
    source /var/lib/cloud/scripts/eksctl/bootstrap.helper.sh
    /etc/eks/bootstrap.sh a --kubelet-extra-args "--node-labels=${NODE_LABELS} --planted=x" #!unknown-flag
`},
	{name: "a NodeConfig beside eksctl's own", places: 2, text: clusterConfig + `nodeGroups:
- kubeletExtraConfig:
    evictionSoftGracePeriod: {memory.available: 1m}
  overrideBootstrapCommand: |
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      kubelet:
        flags:
        - --eviction-soft=memory.available<1Gi #?conflict
        - --planted=x #!unknown-flag
`},
	{name: "Windows", places: 2, text: clusterConfig + `nodeGroups:
- amiFamily: WindowsServer2022CoreContainer
  overrideBootstrapCommand: |
    & $Script -KubeletExtraArgs '--windows-service --planted=x' #!unknown-flag
`},
	{name: "Bottlerocket", places: 2, text: clusterConfig + `nodeGroups:
- amiFamily: Bottlerocket
  taints:
  - {key: a, effect: NoSchedule} #!dropped
  - {key: a, effect: NoExecute}
  bottlerocket:
    settings:
      kubelet-device-plugins: {nvidia: {pass-device-specs: true}}
      kubernetes:
        allowed-unsafe-sysctls: [fs.aio-max-nr] #!not-namespaced
        kube-reserved: {cpu: 1} #!invalid-value
managedNodeGroups:
- amiFamily: Bottlerocket
  taints: [{key: a, effect: NoSchedule}, {key: a, effect: NoExecute}]
`},
	{name: "a group's DNS server", version: "own", places: 9, text: clusterConfig + `nodeGroups:
- clusterDNS: not-an-ip #!invalid-value
- clusterDns: 169.254.20.10
- clusterDNS: ${DNS}
- clusterDNS: 10.0.0.1,10.0.0.2 #!dropped
- {amiFamily: AmazonLinux2, clusterDNS: "10.0.0.1,10.0.0.2"}
- {amiFamily: AmazonLinux2, clusterDNS: 10.0.0.300} #!invalid-value
- {amiFamily: Bottlerocket, clusterDNS: "10.0.0.1,10.0.0.2"} #!invalid-value
- {amiFamily: Bottlerocket, clusterDNS: 10.0.0.1}
- {amiFamily: Bottlerocket, clusterDNS: ""}
`},
	{name: "two pod limits for Bottlerocket", places: 3, text: clusterConfig + `managedNodeGroups:
- amiFamily: Bottlerocket
  maxPodsPerNode: 20
  bottlerocket: {settings: {kubernetes: {max-pods: 30}}} #!dropped
- amiFamily: Bottlerocket
  maxPodsPerNode: 20
  bottlerocket: {settings: {kubernetes: {max-pods: 20}}}
- amiFamily: Bottlerocket
  bottlerocket: {settings: {kubernetes: {max-pods: -1}}} #!invalid-value
`},
	{name: "a group outside a cluster's file", text: `
kubeletExtraConfig: {a: 1} #?unresolved
`},
}
