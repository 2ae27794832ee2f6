package scan_test

import "strings"

// tableCases are for the rows that no other case needs.
var tableCases = []scanCase{
	{name: "a drop-in with no kind", file: "kubelet.conf.d/a.conf", places: 1, text: `
# It starts with neither of the keys that would say what it is.
maxPods: -1 #!invalid-value
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
`},
	{name: "a unit that starts with another section", file: "kubelet.service", places: 1, text: `
[Install]
[Service]
ExecStart=/bin/kubelet --planted=x #!unknown-flag
`},
	{name: "a unit's drop-in that starts with another section", file: "kubelet.service.d/a.conf", places: 1, text: `
[Install]
[Service]
Environment=KUBELET_EXTRA_ARGS=--planted=x #!unknown-flag
`},
	{name: "kubeadm's environment file", file: "kubeadm-flags.env", places: 1, text: `
A=b
KUBELET_KUBEADM_ARGS="--register-node=false" #?conflict
`},
	{name: "nodeadm's environment file", file: "etc/eks/kubelet/environment", places: 1, text: `
A=b
NODEADM_KUBELET_ARGS=--help=false #!conflict
`},
	configAt("/var/lib/kubelet/config.yaml"),
	configAt("/etc/kubernetes/kubelet/kubelet-config.json"),
	configAt("/etc/kubernetes/kubelet/config.json"),
	configAt("/etc/kubernetes/kubelet/config.json.d/a.conf"),
	{name: "an InitConfiguration of no group", places: 1, text: `
kind: InitConfiguration
nodeRegistration:
  kubeletExtraArgs: {planted: x} #!unknown-flag
`},
	{name: "a KubeadmControlPlaneTemplate", places: 1, text: `
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
spec:
  template:
    spec:
      kubeadmConfigSpec:
        joinConfiguration:
          nodeRegistration:
            kubeletExtraArgs: {planted: x} #!unknown-flag
`},
	machineCase("Machine", `{version: "${VERSION:=v1.35.0}", bootstrap: {configRef: {kind: KubeadmConfig, name: a}}}`),
	machineCase("MachineDeployment", `{template: {spec: {version: "${VERSION:=v1.35.0}", bootstrap: {configRef: {kind: KubeadmConfig, name: a}}}}}`),
	machineCase("MachinePool", `{template: {spec: {version: "${VERSION:=v1.35.0}", bootstrap: {configRef: {kind: KubeadmConfig, name: a}}}}}`),
	{name: "a NodeadmConfigTemplate", places: 2, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: NodeadmConfigTemplate
spec:
  template:
    spec:
      kubelet:
        flags: [--planted=x] #!unknown-flag
      files:
      - ` + packedFile + ` #!unknown-flag
`},
	{name: "RKE2's config file", file: "etc/rancher/rke2/config.yaml", places: 1, text: `
selinux: true
unheard-of: 1
kubelet_arg: [v=2] #!dropped
`},
	{name: "a config file of any name, with drop-ins", places: 1, dropIn: "node-label: [b=2]", text: `
node-label: [a=1] #?unused
`},
	{name: "an RKE2ConfigTemplate", places: 4, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: RKE2ConfigTemplate
spec:
  template:
    spec:
      agentConfig:
        nodeTaints: ["a=b:Never"] #!invalid-value
      files:
      - ` + packedFile + ` #!unknown-flag
      preRKE2Commands: [` + quietCommand + `] #!invalid-value
      postRKE2Commands: [` + quietCommand + `] #!invalid-value
`},
	{name: "an RKE2ControlPlaneTemplate", places: 1, text: `
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: RKE2ControlPlaneTemplate
spec:
  template:
    spec:
      agentConfig:
        nodeLabels: [a b=c] #!invalid-key
`},
	{name: "a KThreesControlPlaneTemplate", places: 4, text: `
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KThreesControlPlaneTemplate
spec:
  template:
    spec:
      kthreesConfigSpec:
        agentConfig:
          nodeName: "a b" #!invalid-value
          kubeProxyArgs: [--bootstrap-kubeconfig=a]
        files:
        - ` + packedFile + ` #!unknown-flag
        preK3sCommands: [` + quietCommand + `] #!invalid-value
        postK3sCommands: [` + quietCommand + `] #!invalid-value
`},
	{name: "a CRD", text: `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  kubeletExtraArgs: {type: object}
`},
	unknownForm("KubeletConfiguration = a"),
	unknownForm("run --node-labels=a=b"),
	unknownForm("run --register-with-taints=a=b:NoSchedule"),
	unknownForm("run --allowed-unsafe-sysctls=net.*"),
	unknownForm("run --bootstrap-kubeconfig=/a"),
	unknownForm("kubeletExtraArgs = a"),
	unknownForm("run --kubelet-extra-args=a"),
	unknownForm("kubelet.flags = a"),
	unknownForm("kubelet.config = a"),
	unknownForm("kubelet.extraArgs = a"),
	unknownForm("kubelet.extraConfig = a"),
	unknownForm("workerProfiles = a"),
	unknownForm("kubelet_max_pods = 5"),
	{name: "k0sctl takes a kind in any letter case", text: "apiVersion: k0s.k0sproject.io/v1beta1\nkind: clusterconfig\n"},
	unknownForm("set kubelet max-pods=5"),
	{name: "sentences", file: "a.nix", text: "Restart the kubelet to use --max-pods=5\nAsk the kubelet.\n  maxPods: 5\n"},
	{name: "a folded command", places: 1, text: "a: >- #!invalid-value\n  exec kubelet\n  --max-pods=x\n"},
	{name: "a large CRD", text: "kind: CustomResourceDefinition\nspec:\n" + strings.Repeat("- kubeletExtraArgs: a\n", 500)},
	{name: "a spec after comments", places: 1, text: "# A pool.\n---\n{\"flags\": {max-pods: x}} #!invalid-value\n"},
	{name: "a configuration with half of its kind", places: 1, text: `
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfig #!invalid-value
`},
	{name: "a line for kubelet's file", text: `
- lineinfile:
    path: /var/lib/kubelet/config.yaml
    line: 'maxPods: x' #?unresolved
`},
	{name: "the wrong letter case in a kind", text: "apiVersion: node.eks.aws/v1alpha1\nkind: nodeconfig #!dropped\n"},
	{name: "a unit's own variable", file: "kubelet.service", places: 1, text: `
[Service]
Environment=ARGS=--planted=x #!unknown-flag
ExecStart=/bin/kubelet $ARGS
`},
	{name: "files that a script writes in parts", file: "a.sh", places: 1, text: `
echo "node-label: [a=1]" > /etc/rancher/k3s/config.yaml #?unused
echo "node-label: [b=2]" > /etc/rancher/k3s/config.yaml.d/a.yaml
`},
	{name: "a list for a map", places: 1, text: "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nspec: {kubelet: [a]} #!syntax\n"},
}

// configAt has a file at a path that kubelet reads, whose content cannot be seen.
func configAt(path string) scanCase {
	return scanCase{name: path, text: "#cloud-config\nwrite_files:\n- {path: " + path + ", source: {uri: a}} #?unresolved\n"}
}

// quietCommand has none of kubelet's words, so it is read only where a row says that it is a command.
const quietCommand = `'echo "node-name: a b" > /etc/rancher/k3s/config.yaml'`

// packedFile is an item of a list of files, which only the reader of such a list unpacks.
var packedFile = "{path: /etc/default/kubelet, encoding: base64, content: " + inBase64("KUBELET_EXTRA_ARGS=--planted=x") + "}"

// machineCase has an object of a kind that names a release without the flag, which its config then must not have.
func machineCase(kind, spec string) scanCase {
	return scanCase{name: "the release of a " + kind, version: "own", places: 1, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata: {name: a}
spec:
  joinConfiguration:
    nodeRegistration:
      kubeletExtraArgs: {pod-infra-container-image: a} #!removed-flag
---
{"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "` + kind + `", "spec": ` + spec + `}
`}
}

// unknownForm has a line in a language that is not read.
func unknownForm(line string) scanCase {
	return scanCase{name: line, file: "a.nix", text: line + " #?unresolved\n"}
}
