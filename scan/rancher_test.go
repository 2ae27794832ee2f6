package scan_test

func rancherCluster(version string) string {
	return "apiVersion: provisioning.cattle.io/v1\nkind: Cluster\nspec:\n  kubernetesVersion: " + version + "\n  rkeConfig:"
}

var rancherCases = []scanCase{
	{name: "configs", version: "own", places: 2, text: rancherCluster("v1.35.1+rke2r1") + `
    machineGlobalConfig:
      cni: calico
      profile: null
      kubelet-arg: [max-pods=x] #?unused
      node-label: [a=b] #!dropped
      node-taint: []
    machineSelectorConfig:
    - machineLabelSelector: {matchLabels: {}}
      config:
        kubelet-arg:
        - alsologtostderr=true
        - pod-infra-container-image=pause #!removed-flag
    - machineLabelSelector: {matchLabels: {a: b}}
      config:
        kubelet-arg: max-pods=y #!invalid-value
`},
	{name: "k3s passes klog's flags on", places: 1, text: rancherCluster("v1.34.1+k3s1") + `
    machineGlobalConfig:
      kubelet-arg: [alsologtostderr=true] #!removed-flag
`},
	{name: "an empty key is pruned", places: 1, text: rancherCluster("${VERSION}") + `
    machineGlobalConfig:
      kubelet-arg:
`},
	{name: "a template for sed is no YAML yet", text: rancherCluster("%VERSION%")},
	{name: "a flag that replaces Rancher's labels", places: 2, text: rancherCluster("v1.34.1+k3s1") + `
    machineGlobalConfig:
      kubelet-arg: [node-labels=a=b] #?dropped
    machineSelectorConfig:
    - machineLabelSelector: {matchLabels: {a: b}}
      config: {kubelet-arg: [node-labels+=a=b]}
`},
	{name: "pools", places: 2, text: rancherCluster("v1.34.1+k3s1") + `
    machinePools:
    - name: a
    - name: b
      machineDeploymentLabels: {node-role.kubernetes.io/worker: "true"}
      labels:
        node-role.kubernetes.io/worker: "true" #!reserved-label
      taints:
      - {key: "", effect: NoSchedule}
      - {key: a, effect: NoShedule} #!invalid-value
`},
}
