package scan_test

import "github.com/kubeletargs/kubeletargs/formats"

// worker is the start of a KubeadmConfig, up to its join's extra arguments.
const worker = `apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata: {name: "${CLUSTER_NAME}-a"}
spec:
  joinConfiguration:
    nodeRegistration:
      name: '{{ ds.meta_data["local_hostname"] }}'
      kubeletExtraArgs:
`

var clusterAPICases = []scanCase{
	{name: "each object alone", places: 3, text: worker + `        max-pods: 5 #!invalid-value
---
` + worker + `        node-labels: pool=b
--- # the third
` + worker + `        planted: x #!unknown-flag
`},
	{name: "bad YAML hides no other object", places: 1, text: worker + `        a: b: c #!syntax
---
` + worker + `        planted: x #!unknown-flag
`},
	{name: "v1beta2 has no empty list", places: 1, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
spec:
  joinConfiguration:
    nodeRegistration:
      kubeletExtraArgs: [] #!cannot-carry
`},
	{name: "init and join alone", places: 2, version: "own", text: `
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
spec:
  version: v1.35.1
  kubeadmConfigSpec:
    initConfiguration:
      nodeRegistration:
        kubeletExtraArgs: [{name: v, value: "2"}]
    joinConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - name: pod-infra-container-image #!removed-flag
          value: pause
`},
	{name: "the version of its machines", places: 1, version: "own", text: worker + `        pod-infra-container-image: a #!removed-flag
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachinePool
spec:
  template:
    spec:
      version: v1.35.0
      bootstrap: {configRef: {kind: KubeadmConfig, name: "${CLUSTER_NAME}-a"}}
`},
	{name: "a named pipe is Windows", places: 1, text: worker + `        windows-priorityclass: HIGH_PRIORITY_CLASS
      criSocket: npipe:////./pipe/containerd-containerd
`},
	{name: "placeholders", places: 1, text: worker + `        provider-id: openstack:///'{{ instance_id }}'
        node-ip: $${COREOS_PRIVATE_IPV4} #?dropped
        max-pods: "${MAX_PODS}"
        feature-gates: ${GATES:-""}
        node-labels: a={{ x }},${MORE}
      taints:
      - {key: "${KEY}", value: "{{ x }}", effect: "${EFFECT}"}
`},
	{name: "a space before a placeholder", places: 1, text: worker + `        node-labels: "foo= {{ x }}" #!cannot-carry
`},
	{name: "a fault beside a placeholder", places: 1, text: worker + `        node-labels: a=${A},node-role.kubernetes.io/b= #!reserved-label
`},
	{name: "an unknown flag with a placeholder", places: 1, text: worker + `        planted: ${A} #!unknown-flag
`},
	{name: "a default is judged", places: 1, text: worker + `        max-pods: "${MAX_PODS:=${OTHER:-many}}" #!invalid-value
`},
	{name: "a default that is no YAML", places: 1, text: worker + `        node-labels: "${LABELS:-""}"
`},
	{name: "a placeholder for a name", places: 1, text: worker + `        ${NAME}: x #?unresolved
`},
	{name: "a placeholder for a list", places: 1, text: worker + `        v: "2"
      taints: ${TAINTS} #?unresolved
`},
	{name: "a placeholder for whole lines", places: 1, text: worker + `        planted: x #!unknown-flag
${MORE} #?unresolved
`},
	{name: "Ignition has no Jinja", places: 1, text: worker + `        provider-id: "{{ x }}" #!cannot-carry
  format: ignition
`},
	{name: "a marker that the node replaces", places: 1, text: worker + `        node-ip: "@@IP@@"
        max-pods: MANY #!invalid-value
  preKubeadmCommands:
  - sed -i "s/@@IP@@/$(hostname -i)/" /run/kubeadm/kubeadm.yaml
`},
	{name: "files", places: 5, text: worker + `        v: "2"
  files:
  - path: /etc/default/kubelet #!dropped
    content: |
      # ours
      KUBELET_EXTRA_ARGS=--node-ip={{ ds.meta_data.ip }} --planted=x #!unknown-flag
  - path: /etc/systemd/system/kubelet.service.d/20-a.conf
    content: "[Service]\nEnvironment=KUBELET_ARGS=--planted=x" #!unknown-flag
  - path: /etc/sysconfig/kubelet
    encoding: base64
    content: ` + inBase64("KUBELET_EXTRA_ARGS=--planted=x") + ` #!unknown-flag
  - path: /etc/kubernetes/other.yaml
    content: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      maxPods: "30" #!invalid-value
  - path: /etc/default/kubelet #?unresolved
    contentFrom: {secret: {name: a, key: b}}
  - path: /etc/motd
    content: Welcome
  postKubeadmCommands:
  - echo "KUBELET_EXTRA_ARGS=$X" | sponge -a /etc/default/kubelet
`},
	{name: "flags over the config file that they name", places: 1, text: worker + `        config: /etc/k.yaml
        register-with-taints: a:NoSchedule,node.cluster.x-k8s.io/uninitialized:NoSchedule #!dropped
  files:
  - path: /etc/k.yaml
    content: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      maxPods: ${MAX_PODS}
      registerWithTaints: [{key: b, effect: NoSchedule}]
`},
	{name: "kubeadm's patches among the files", places: 1, text: worker + `        v: "2"
    patches: {directory: /etc/patches/}
  files:
  - path: /etc/patches/kubeletconfiguration0+strategic.json
    content: '{"maxPods": -1}' #!invalid-value
  - path: /etc/patches/kubeletconfiguration1+json.yaml
    content: |
      - op: add
        path: /podsPerCore
        value: -1 #!invalid-value
`},
	{name: "kubeadm's patches from elsewhere", places: 1, text: worker + `        v: "2"
    patches: {directory: /etc/patches} #?unresolved
`},
	{name: "a list of objects", places: 1, text: `
apiVersion: v1
kind: List
items:
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
  kind: KubeadmConfig
  spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {planted: x}}}} #!unknown-flag
`},
	{name: "a forced format and its phase", format: formats.ClusterAPI.With("init"), places: 1, text: `
spec:
  initConfiguration: {nodeRegistration: {kubeletExtraArgs: {planted: "{{ x }}"}}} #!unknown-flag
  joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {planted: x}}}
`},
	{name: "a chart", places: 1, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
spec:
  joinConfiguration:
    nodeRegistration:
      kubeletExtraArgs: {{ .Values.args | toJson }} #?unresolved
`},
	{name: "another project's kind", places: 1, text: worker + `        v: "2"
---
apiVersion: example.com/v1
kind: Pool
spec:
  kubeletExtraArgs: {v: "2"} #?unresolved
  kubelet: {enabled: true}
  other:
    kubelet: {anonymousAuth: false}
`},
	{name: "EKSConfig", places: 1, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: EKSConfigTemplate
spec:
  template:
    spec:
      kubeletExtraArgs:
        max-pods: "${N}"
        node-labels: "a=b, c=d" #!stray-word
`},
	{name: "NodeadmConfig", places: 1, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: NodeadmConfig
spec:
  kubelet:
    config: {maxPods: -1, podsPerCore: "${N}"} #!invalid-value
    flags: [--planted=x] #!unknown-flag
`},
	{name: "RKE2", places: 1, text: `
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: RKE2ControlPlane
spec:
  serverConfig: {cloudProviderName: gce} #!invalid-value
  agentConfig:
    nodeLabels:
    - a={{ x }}
    - node-role.kubernetes.io/a= #!reserved-label
    nodeTaints: ["${TAINT}"]
    kubeletPath: /kubelet
    kubelet:
      extraArgs: [planted=x] #!unknown-flag
`},
}

const class = `apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
spec:
  variables: [{name: kubeletExtraArgs, schema: {openAPIV3Schema: {properties: {kubeletConfig: {type: object}}}}}]
  patches:
  - name: p
    definitions:
    - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
      jsonPatches:
      - op: add
`

const joinArgs = "/spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs"

var patchCases = []scanCase{
	{name: "an item", places: 1, text: class + `        path: ` + joinArgs + `/-
        value: {name: planted, value: x} #!unknown-flag
`},
	{name: "the wrong shape for the version", places: 1, text: class + `        path: ` + joinArgs + `/v #!syntax
        value: "2"
`},
	{name: "a template", places: 1, text: class + `        path: ` + joinArgs + `
        valueFrom:
          template: |
            - name: provider-id
              value: a:///{{ "{{ id }}" }}
            {{- if .planted }}
            - name: planted #!unknown-flag
              value: {{ .planted }}
            {{- end }}
`},
	{name: "a loop", places: 1, text: class + `        path: ` + joinArgs + `
        valueFrom:
          template: |
            {{ range .args }}
            - {{ . }} #?unresolved
            {{ end }}
`},
	{name: "a variable", places: 1, text: class + `        path: ` + joinArgs + `
        valueFrom: {variable: args} #?unresolved
`},
	{name: "a part of an item", text: class + `        path: ` + joinArgs + `/0/value #?unresolved
        value: x
`},
	{name: "a file", places: 1, text: class + `        path: /spec/template/spec/files/-
        value:
          path: /etc/default/kubelet
          content: KUBELET_EXTRA_ARGS=--planted=x #!unknown-flag
`},
	{name: "kustomize's, whose operations go together", places: 1, text: `
- op: add
  path: ` + joinArgs + `/image-credential-provider-config
  value: /a
- op: add
  path: ` + joinArgs + `/image-credential-provider-bin-dir
  value: ${DIR}
- op: remove
  path: ` + joinArgs + `/gone
- op: add
  path: ` + joinArgs + `/planted #!unknown-flag
  value: x
- op: add
  path: ` + joinArgs + `/feature-gates
  value: CSIMigrationAWS=true #!removed-gate
`},
	{name: "within a kustomization", places: 2, text: `
patches:
- target: {kind: KubeadmConfigTemplate}
  patch: |-
    - op: add
      path: ` + joinArgs + `/planted #!unknown-flag
      value: x
- patch: |-
    apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
    kind: KubeadmConfig
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
            max-pods: null
            planted: x #!unknown-flag
`},
}
