package scan_test

import (
	"testing"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/scan"
)

const (
	kubeadmInit    = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n"
	kubeadmJoin    = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\n"
	kubeadmCluster = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n"
	kubeadmFields  = "---\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

	softThreshold = "nodeRegistration:\n  kubeletExtraArgs:\n  - {name: eviction-soft, value: memory.available<1Gi}"
	repeatedFlag  = `nodeRegistration:
  kubeletExtraArgs:
  - {name: cluster-dns, value: 10.0.0.2}`
	patchedWorker = worker + "        v: \"2\"\n    patches: {directory: /p}\n  files:\n"
)

var kubeadmCases = []scanCase{
	{name: "init has no fields but kubeadm's", places: 1, text: kubeadmInit + softThreshold + " #!conflict\n"},
	{name: "a join has the cluster's fields", places: 1, text: kubeadmJoin + softThreshold + " #?conflict\n"},
	{name: "patches that are not seen", places: 1, text: kubeadmInit + softThreshold + ` #?conflict
patches: {directory: /p} #?unresolved
`},
	{name: "fields beside a join alone", places: 1, text: kubeadmJoin + `---
apiVersion: kubelet.config.k8s.io/v1beta1 #?dropped
kind: KubeletConfiguration
`},
	{name: "fields beside a join and an init", places: 2, text: kubeadmJoin + "---\n" + kubeadmInit + kubeadmFields},
	{name: "fields beside a cluster alone", places: 1, text: kubeadmCluster + kubeadmFields + `rotateCertificates: false #!dropped
`},
	{name: "an empty path for static pods", places: 1, text: kubeadmInit + kubeadmFields + `staticPodPath: "" #!dropped
`},
	{name: "a socket that criSocket overwrites", places: 1, text: kubeadmInit + "nodeRegistration: {criSocket: /run/a.sock}\n" +
		kubeadmFields + "containerRuntimeEndpoint: unix:///run/b.sock #!dropped\n"},
	{name: "the same socket twice", places: 1, text: kubeadmInit + "nodeRegistration: {criSocket: /var/run/a.sock}\n" +
		kubeadmFields + "containerRuntimeEndpoint: unix:///run/a.sock\n"},
	{name: "a socket that kubeadm does not find", places: 1, text: kubeadmInit + kubeadmFields +
		"containerRuntimeEndpoint: unix:///run/b.sock #?dropped\n"},
	{name: "a socket that kubeadm finds", places: 1, text: kubeadmInit + kubeadmFields +
		"containerRuntimeEndpoint: unix:///var/run/crio/crio.sock\n"},
	{name: "kubeadm's own config file", places: 1, text: kubeadmInit + `nodeRegistration:
  kubeletExtraArgs:
  - {name: config, value: /var/lib/kubelet/./config.yaml}
` + kubeadmFields + "maxPods: 50\n"},
	{name: "a config file that displaces a patch", places: 1, text: worker + `        config: /etc/mine.yaml #!dropped
    patches: {directory: /p}
  files:
  - {path: /etc/mine.yaml, content: "{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration}"}
  - {path: /p/kubeletconfiguration.yaml, content: "maxPods: 5"}
`},
	{name: "repeats that are sorted", places: 1, text: kubeadmInit + repeatedFlag + `
  - {name: cluster-dns, value: 10.0.0.1} #!dropped
`},
	{name: "repeats that keep their order", version: "1.35", places: 1, text: kubeadmInit + repeatedFlag + `
  - {name: cluster-dns, value: 10.0.0.1}
`},

	{name: "a worker has no fields but kubeadm's", places: 1, text: worker + `        eviction-soft: memory.available<1Gi #!conflict
`},
	{name: "a command may edit them", places: 1, text: worker + `        eviction-soft: memory.available<1Gi #?conflict
  postKubeadmCommands:
  - cat more >>/var/lib/kubelet/config.yaml #?unresolved
`},
	{name: "a patch completes a flag", places: 1, text: worker + `        eviction-soft: memory.available<1Gi
    patches: {directory: /p}
  files:
  - {path: /p/kubeletconfiguration.yaml, content: "evictionSoftGracePeriod: {memory.available: 1m}"}
`},
	{name: "patches lie in the order of their names", places: 1, text: patchedWorker + `  - path: /p/kubeletconfiguration1.yaml
    content: "{maxPods: null, podsPerCore: -1, rotateCertificates: false}" #!invalid-value
  - path: /p/kubeletconfiguration0.yaml
    content: "{maxPods: -1, podsPerCore: 1}"
`},
	{name: "patches with wrong names", places: 1, text: patchedWorker + `  - path: /p/kubeletconfiguration.yml #!dropped
    content: "maxPods: 5"
  - path: /p/kubeletconfiguration+strategy.yaml #!invalid-value
    content: "maxPods: 5"
  - path: /p/kube-apiserver.yaml
    content: "spec: {}"
`},
	{name: "patches that kubeadm cannot apply", places: 1, text: patchedWorker + `  - path: /p/kubeletconfiguration0+json.yaml
    content: |
      - op: add
        path: /featureGates/InPlacePodVerticalScaling #!syntax
        value: true
  - path: /p/kubeletconfiguration1+json.yaml
    content: "maxPods: 5" #!syntax
`},
	{name: "a patch with a directive is judged alone", places: 2, text: patchedWorker + `  - path: /p/kubeletconfiguration.yaml
    content: "{maxPods: -1, evictionHard: {$patch: replace}}" #!invalid-value
`},
	{name: "a patch's taints on a worker", places: 1, text: patchedWorker + `  - path: /p/kubeletconfiguration.yaml
    content: "registerWithTaints: [{key: a, effect: NoSchedule}]" #!dropped
`},
	{name: "a socket that another config file lacks", places: 1, text: worker + `        config: /etc/mine.yaml
      criSocket: unix:///run/crio/crio.sock #!dropped
  files:
  - {path: /etc/mine.yaml, content: "{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration}"}
`},
	{name: "that socket as a flag", version: "1.33", places: 1, text: worker + `        config: /etc/mine.yaml
      criSocket: unix:///run/crio/crio.sock
  files:
  - {path: /etc/mine.yaml, content: "{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration}"}
`},
	{name: "a worker's init", places: 1, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
spec:
  template:
    spec:
      initConfiguration: #?dropped
        nodeRegistration: {kubeletExtraArgs: {max-pods: "50"}}
`},
	{name: "a worker's init that its join repeats", places: 2, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
spec:
  template:
    spec:
      initConfiguration: {nodeRegistration: {kubeletExtraArgs: {max-pods: "50"}}}
      joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {max-pods: "50"}}}
`},
	{name: "Jinja that never arrives", places: 1, text: worker + `        node-ip: "{{ ds.meta_data['ip'] }}" #!cannot-carry
        healthz-port: "102{{ ds.n }}" #!cannot-carry
        provider-id: "{{ .ds.id }}" #!syntax
        cluster-domain: "1{{ ds.n }}" #?cannot-carry
      criSocket: "{{ ds.meta_data['socket'] }}" #!cannot-carry
`},
	{name: "Jinja that is likely to arrive", places: 1, text: worker + `        node-ip: "10.{{ ds.rest }}"
        provider-id: "aws:///{{ ds.meta_data['id'] }}"
        cluster-domain: "${A}{{ ds.meta_data['id'] }}"
        node-labels: "{% if ds.a %}a=b{% endif %}"
`},
	{name: "another tool's template", places: 1, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata: {name: "{{ .name }}"}
spec:
  joinConfiguration:
    nodeRegistration:
      kubeletExtraArgs: {node-ip: "{{ .ip }}", provider-id: "{{ vars['id'] }}"}
`},
	{name: "an escaped variable that a command fills in", places: 1, text: worker + `        node-ip: $${NODE_IP}
  preKubeadmCommands:
  - envsubst <in.yml >out.yml
`},
}

const (
	mimeStart  = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n"
	configPart = "--B\nContent-Type: text/cloud-config\n"
	ownFile    = "\n- {path: /etc/default/kubelet, content: KUBELET_EXTRA_ARGS=--v=2}\n"
	otherFile  = "write_files:\n- {path: /etc/motd, content: hello}\n--B--\n"
	callsIt    = "/etc/eks/bootstrap.sh a --kubelet-extra-args --v=2\n--B--\n"
)

var cloudInitCases = []scanCase{
	{name: "MIME with no version", file: "user-data", places: 1, text: `
Content-Type: multipart/mixed; boundary=B #?dropped

--B
Content-Type: text/x-shellscript

#!/bin/sh
` + callsIt},
	{name: "a part of an unknown type", file: "user-data", places: 1, text: mimeStart + `--B
Content-Type: text/x-shell

#!/bin/sh #!dropped
` + callsIt},
	{name: "a plain part that says what it is", file: "user-data", places: 1, text: mimeStart + "--B\n\n#!/bin/sh\n" + callsIt},
	{name: "a plain part that does not", file: "user-data", places: 1, text: mimeStart + "--B\n\nwrite_files: #!dropped" +
		ownFile + "--B--\n"},
	{name: "a script with no interpreter", file: "user-data", places: 1, text: mimeStart + `--B
Content-Type: text/x-shellscript

set -e #?dropped
` + callsIt},
	{name: "files that a later part replaces", file: "user-data", places: 1, text: mimeStart +
		configPart + "\nwrite_files: #!dropped" + ownFile + configPart + "\n" + otherFile},
	{name: "commands that a later part replaces", file: "user-data", places: 1, text: mimeStart +
		configPart + "\nruncmd: #!dropped\n- kubelet --v=2\n" + configPart + "\nruncmd: [date]\n--B--\n"},
	{name: "a later part that merges", file: "user-data", places: 1, text: mimeStart +
		configPart + "\nwrite_files:" + ownFile + configPart + "Merge-Type: list(append)+dict(recurse_list)\n\n" + otherFile},
	{name: "Jinja that gives no cloud-config", places: 1, text: "## template: jinja\nwrite_files: #?dropped" + ownFile},
	{name: "a comment before the header", places: 1, text: "# Ours\n#cloud-config #?dropped\nwrite_files:" + ownFile},
	{name: "a file that is appended to", places: 1, text: "#cloud-config\nwrite_files:" + ownFile +
		"- {path: /etc/default/kubelet, content: A=b, append: true}\n"},
	{name: "wrong encodings", places: 4, text: `
#cloud-config
write_files:
- path: /a/etc/default/kubelet
  encoding: b64 #!dropped
  content: ` + inBase64(gzipped("KUBELET_EXTRA_ARGS=--v=2")) + `
- path: /b/etc/default/kubelet
  encoding: gz+b64
  content: ` + inBase64(gzipped("KUBELET_EXTRA_ARGS=--v=2")) + `
- path: /c/etc/default/kubelet
  encoding: base-64 #!dropped
  content: ` + inBase64("KUBELET_EXTRA_ARGS=--v=2") + `
- path: /d/etc/default/kubelet
  encoding: gzip+base64 #!dropped
  content: ` + inBase64("KUBELET_EXTRA_ARGS=--v=2") + `
`},
}

func TestKubeadmsOwnSettings(t *testing.T) {
	custom := kubeadmCluster + "certificatesDir: /pki\nnetworking: {serviceSubnet: 'fd00::/108,10.0.0.0/8', dnsDomain: a.b}\n"
	for _, c := range []struct{ text, setting, want string }{
		{kubeadmInit, "cgroup-driver", "systemd"},
		{kubeadmInit, "pod-manifest-path", "/etc/kubernetes/manifests"},
		{kubeadmInit, "rotate-certificates", "true"},
		{kubeadmInit, "kubeconfig", "/etc/kubernetes/kubelet.conf"},
		{kubeadmInit, "bootstrap-kubeconfig", "/etc/kubernetes/bootstrap-kubelet.conf"},
		{kubeadmInit, "config", "/var/lib/kubelet/config.yaml"},
		{kubeadmInit, "cluster-dns", "10.96.0.10"},
		{kubeadmInit, "cluster-domain", "cluster.local"},
		{kubeadmInit, "client-ca-file", "/etc/kubernetes/pki/ca.crt"},
		{custom + "---\n" + kubeadmInit, "cluster-dns", "fd00::a"},
		{custom + "---\n" + kubeadmInit, "cluster-domain", "a.b"},
		{custom + "---\n" + kubeadmInit, "client-ca-file", "/pki/ca.crt"},
		{worker + "        v: '2'\n", "register-with-taints", "node.cluster.x-k8s.io/uninitialized:NoSchedule"},
	} {
		place := scan.CheckText("a.yaml", []byte(c.text), scan.Options{Target: flags.Target{Version: "1.34"}}).Places[0]
		got := "nothing"
		for _, s := range config.Resolve(place.Flags, place.Target).Settings() {
			if s.Flag == c.setting {
				got = s.Values[0].Key + s.Values[0].Text
			}
		}
		if got != c.want {
			t.Errorf("%s is %s, want %s, in:\n%s", c.setting, got, c.want, c.text)
		}
	}
}
