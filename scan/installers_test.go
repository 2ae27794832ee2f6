package scan_test

import "github.com/kubeletargs/kubeletargs/formats"

const kubeletConfig = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

// machineOf returns a document for a machine that refers to worker.
func machineOf(namespace, version string) string {
	return `---
kind: Machine
apiVersion: cluster.x-k8s.io/v1beta1
metadata: {namespace: "` + namespace + `"}
spec:
  version: ` + version + `
  bootstrap: {configRef: {kind: KubeadmConfig, name: "${CLUSTER_NAME}-a"}}
`
}

var otherCases = []scanCase{
	{name: "a patch whose path ends in the word", file: "a.json", places: 1, text: `
[{"op": "add", "path": "/machine/kubelet", "value": {"extraArgs": {"planted": "x"}}}] #!unknown-flag
`},
	{name: "a patch with only an option of k0s", places: 1, text: `
- {op: add, path: /spec/template/spec/args/-, value: "--taints=a=b:Nope"} #!invalid-value
`},
	{name: "a variable with only a misspelt flag", file: "a.service", places: 1, text: `
[Service]
Environment=KUBELET_DNS_ARGS=--cluster-dnss=192.0.2.1 #!unknown-flag
`},
	{name: "a variable that the unit gives kubelet", file: "a.service", places: 1, text: `
[Service]
Environment=KUBELET_MORE=--planted=x #!unknown-flag
EnvironmentFile=/etc/more
ExecStart=/usr/bin/kubelet $KUBELET_MORE $OTHERS
`},
	{name: "another program's file and its folder of drop-ins", file: "a.sh", text: `
mv old /etc/apt/sources.list
mv old.d /etc/apt/sources.list.d
`},
	{name: "the program as an item, with a flag of one word", text: `
command: ["kubelet", "--v=2"] #?unresolved
`},
	{name: "the program as a label's value", text: `
expr: up{job="kubelet"}
`},
	{name: "a kind after an anchor", places: 1, text: `
apiVersion: v1
kind: &kind Secret
data: {value: ` + inBase64("#!/bin/sh\nkubelet --max-pods=x") + `} #!invalid-value
`},
	{name: "a flag under a name that only has the word in it", file: "a.txt", text: `
set_kubelet_options MAX_PODS=5 #?unresolved
`},
	{name: "a field in JSON text under such a name", file: "a.json", text: `
{"my-kubelet-tuning": {"maxPods": 5}} #?unresolved
`},
	{name: "kubelet's folder is no program", file: "a.sh", text: `
/var/lib/kubelet --v=x
`},
	{name: "kubeadm's file, with its version and config", version: "own", places: 1, text: `
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.35.0
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
nodeRegistration:
  kubeletExtraArgs:
  - {name: pod-infra-container-image, value: a} #!removed-flag
---
` + kubeletConfig + "maxPods: -1 #!invalid-value\n"},
	{name: "a template that pools of two releases share", version: "own", places: 2, text: worker +
		"        feature-gates: ImageVolume=true #!unknown-gate\n" +
		machineOf("", "v1.30.0") + machineOf("", "v1.30.1") + machineOf("", "v1.33.0")},
	{name: "a pool in another namespace", version: "own", places: 1, text: worker +
		"        pod-infra-container-image: a #?going-away\n" + machineOf("", "v1.34.0") + machineOf("b", "v1.35.0")},
	{name: "a version that kubeadm does not read yet", version: "1.30", places: 1, text: "apiVersion: kubeadm.k8s.io/v1beta4 #!invalid-value\nkind: JoinConfiguration\n"},
	{name: "a registration in the wrong kind", text: "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnodeRegistration: {kubeletExtraArgs: [{name: v}]} #!dropped\n"},
	{name: "what render writes", places: 1, text: "nodeRegistration:\n  kubeletExtraArgs: {planted: x} #!unknown-flag\n"},
	{name: "a config file", file: "10.conf", places: 1, text: kubeletConfig + "maxPods: -1 #!invalid-value\n"},
	{name: "a config file's second document", places: 1, text: kubeletConfig + "--- #!dropped\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: 3\n"},
	{name: "a drop-in, whose main file is not seen", file: "kubelet.conf.d/10.conf", places: 1, text: kubeletConfig + "imageGCHighThresholdPercent: 70 #?conflict\n"},
	{name: "a patch for kubeadm", file: "kubeletconfiguration+merge.yaml", places: 1, text: "maxPods: -1 #!invalid-value\n"},
	{name: "a config file in JSON", file: "c.json", places: 1, text: `{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration",
"maxPods": -1} #!invalid-value`},
	{name: "a config file in a ConfigMap", places: 1, text: `
apiVersion: v1
kind: ConfigMap
data:
  kubelet: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    maxPods: -1 #!invalid-value
`},
	{name: "a variable in a text of another project's object", places: 1, text: `
variant: fcos
storage:
  files:
  - contents:
      inline: |
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        clusterDNS: ["${dns}"]
        podsPerCore: ${pods}
        maxPods: -1 #!invalid-value
`},
	{name: "an Ansible role's environment file", file: "roles/node/templates/etc/kubelet", places: 1, text: `
KUBELET_EXTRA_ARGS=--node-ip={{ ip }} --planted=x #!unknown-flag
`},
	{name: "an Ansible role's YAML", file: "a/roles/node/templates/kubeadm.yml", places: 1, text: `
apiVersion: kubeadm.k8s.io/v1beta3
kind: InitConfiguration
nodeRegistration:
  criSocket: {{ socket }}
  kubeletExtraArgs: {planted: x} #!unknown-flag
`},
	{name: "a loop, and another document", file: "cluster.yaml.j2", places: 2, text: `
machine:
  kubelet:
    {% for name in names %}
    {{ name }}: a #?unresolved
    {% endfor %}
---
apiVersion: v1alpha1
kind: KubeletConfig
image: kubelet:{{ version }}
config: {maxPods: -1} #!invalid-value
`},
	{name: "bad YAML beside a template in a block", text: `
apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
spec:
  a:
  - content: |-
      {{- if .kubeletExtraArgs }}

      {% endif %}
    template: "{{ .a }}"
    b: c: d #!syntax
`},
	{name: "a chart with a statement after a block", places: 1, text: worker + `        v: |-
          2
        {{- toYaml .Values.args | nindent 8 }} #?unresolved
`},
	{name: "Jinja in a node's commands", places: 2, text: worker + `        v: "2"
  preKubeadmCommands:
  - echo 'KUBELET_EXTRA_ARGS=--node-ip={{ ds.ip }} --planted=x' > /etc/default/kubelet #!unknown-flag
`},
	{name: "Jinja in the commands of Ignition, which has none", places: 2, text: worker + `        v: "2"
  format: ignition
  preKubeadmCommands:
  - echo 'KUBELET_EXTRA_ARGS=--node-ip={{ds.ip}}' > /etc/default/kubelet #!invalid-value
`},
	{name: "Jinja in RKE2's commands", places: 2, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: RKE2Config
spec:
  preRKE2Commands:
  - echo 'KUBELET_EXTRA_ARGS=--node-ip={{ ds.ip }}' > /etc/default/kubelet
`},
	{name: "an Ansible playbook", places: 1, text: `
- tasks:
  - copy:
      content: |
        KUBELET_EXTRA_ARGS=--node-ip={{ ip }} --planted=x #!unknown-flag
`},
	{name: "a workflow's expression", places: 1, text: `
steps:
- run: /etc/eks/bootstrap.sh a --kubelet-extra-args "--node-labels=${{ a }}=-" #!invalid-value
`},
	{name: "a chart's template that is valid YAML", places: 2, text: `
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
spec:
  kubelet:
    clusterDNS: ["{{ .Values.dns }}"]
  userData: |
    #!/bin/sh
    /etc/eks/bootstrap.sh a --kubelet-extra-args '--max-pods={{ .Values.pods }} --planted=x' #!unknown-flag
`},
	{name: "a chart that writes Jinja", places: 1, text: worker + `        node-ip: '{{ "{{" }} ds.ip {{ "}}" }}'
`},
	{name: "an EC2NodeClass for envsubst", places: 2, text: `
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
spec:
  role: node-${CLUSTER}
  userData: |
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec: {kubelet: {flags: ["--node-labels=a=${CLUSTER}"]}}
`},
	{name: "an EC2NodeClass that nothing fills in", places: 2, text: `
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
spec:
  userData: |
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec: {kubelet: {flags: ["--node-labels=a=${ZONE}"]}} #!invalid-value
`},
	{name: "cloud-init", file: "user-data", places: 1, text: `
## template: jinja
#cloud-config
write_files:
- path: /etc/default/kubelet
  content: KUBELET_EXTRA_ARGS=--node-ip={{ ds.ip }} --planted=x #!unknown-flag
`},
	{name: "an environment file", file: "kubelet", places: 1, text: "export KUBELET_EXTRA_ARGS=--v=2 #!dropped\n"},
	{name: "a unit", file: "kubelet.service", places: 1, text: "[Service]\nExecStart=/usr/bin/kubelet --planted=x #!unknown-flag\n"},
	{name: "a unit that runs an unknown image", file: "kubelet.service", text: `
[Service]
ExecStart=/usr/bin/podman run --name kubelet \ #?unresolved
  --volume /var/lib/kubelet:/var/lib/kubelet $IMAGE \
  --bootstrap-kubeconfig=/a
ExecStartPre=/bin/mkdir /var/lib/kubelet -p
ExecStartPre=/usr/bin/docker run -d $IMAGE --register-with-taints=a:NoSchedule
`},
	{name: "the unit of k3s", file: "k3s.service", places: 1, text: `
[Service]
ExecStart=/bin/k3s agent --kubelet-arg=v=2 '--node-taint' 'a=b:Nope' #!invalid-value
`},
	{name: "a unit of k3s with variables", file: "k3s.service", places: 1, text: `
[Service]
ExecStart=/bin/k3s agent $OPTIONS '--node-taint' a=b:NoSchedule #?unresolved
`},
	{name: "a unit with only variables", file: "kubelet.service", text: "[Service]\nExecStart=/bin/kubelet \\\n $KUBELET_EXTRA_ARGS\n"},
	{name: "a template of an environment file", file: "env.j2", text: "{% set a %}\nKUBELET_ARGS={{ a }} #?unresolved\n"},
	{name: "kind", version: "own", places: 2, text: `
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
- role: control-plane
  image: kindest/node:v1.35.0@sha256:0
  kubeadmConfigPatches:
  - |
    kind: InitConfiguration
    nodeRegistration:
      kubeletExtraArgs: {pod-infra-container-image: a} #!removed-flag
  - |
    kind: KubeletConfiguration
    maxPods: -1 #!invalid-value
- role: worker
  labels: {node-role.kubernetes.io/a: ""} #!reserved-label
  kubeadmConfigPatches:
  - |
    kind: InitConfiguration #?unused
    nodeRegistration:
      kubeletExtraArgs: {v: "2"}
  kubeadmConfigPatchesJSON6902:
  - {group: kubeadm.k8s.io, version: v1beta3, kind: JoinConfiguration, patch: "[{op: add, path: /nodeRegistration/kubeletExtraArgs/planted, value: x}]"} #!unknown-flag
`},
	{name: "kind with no node that joins", places: 1, text: `
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
kubeadmConfigPatches:
- |
  kind: JoinConfiguration #?unused
  nodeRegistration: {kubeletExtraArgs: {v: "2"}}
`},
	{name: "k3s", places: 1, text: "token: a\nkubelet-arg:\n- v=2\n- planted=x #!unknown-flag\n"},
	{name: "k3s with a misspelt key", places: 1, text: "token: a\nkublet-arg: [v=2] #!dropped\n"},
	{name: "k3s by force", format: formats.K3s, places: 1, text: "token: a\n"},
	{name: "Talos", version: "own", places: 1, text: `
machine:
  kubelet:
    image: ghcr.io/siderolabs/kubelet:v1.35.0
    extraArgs:
      rotate-server-certificates: true
      node-labels: [a=1, b=2]
      pod-infra-container-image: a #!removed-flag
      cert-dir: /a #!forbidden
    extraConfig:
      maxPods: -1 #!invalid-value
      port: 1234 #!forbidden
`},
	{name: "Talos's own document for kubelet", version: "own", places: 1, text: `
apiVersion: v1alpha1
kind: KubeletConfig
image: ghcr.io/siderolabs/kubelet:v1.35.0
extraArgs: {pod-infra-container-image: a} #!removed-flag
config:
  maxPods: -1 #!invalid-value
  port: 1234 #!forbidden
extraConfig: {maxPods: 3} #!dropped
`},
	{name: "OpenShift's kind of the same name", places: 1, text: `
apiVersion: machineconfiguration.openshift.io/v1
kind: KubeletConfig
spec:
  kubeletConfig: {maxPods: 3}
`},
	{name: "kind's gates", places: 1, text: `
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
featureGates:
  GracefulNodeShutdown: true
  Planted: true #!unknown-gate
`},
	{name: "a patch for kubeadm whose folder is named elsewhere", places: 2, text: worker + `        v: "2"
  files:
  - path: /etc/kubernetes/patches/kubeletconfiguration0+merge.json #?dropped
    content: |
      {"maxPods": -1} #!invalid-value
`},
	{name: "a JSON patch for Talos", places: 1, text: "- {op: add, path: /machine/kubelet/extraArgs, value: {planted: x}} #!unknown-flag\n"},
	{name: "a spec", places: 1, text: "lables: {a: b} #!invalid-key\n"},
	{name: "none of ours", text: "apiVersion: v1\nkind: Service\n"},
	{name: "nothing", text: "# none\n"},
}
