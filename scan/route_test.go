package scan_test

import (
	"testing"

	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/scan"
)

// backOff is a gate that kubelet 1.34 can switch on only if it has a config file.
const backOff = "KubeletCrashLoopBackOffMax=true"

var configFileCases = []scanCase{
	{name: "Cluster API", places: 1, text: worker + "        feature-gates: " + backOff + "\n"},
	{name: "kubeadm", places: 1, text: "nodeRegistration: {kubeletExtraArgs: {feature-gates: " + backOff + "}}\n"},
	{name: "kubeadm, whose file is switched off", places: 1, text: worker + `        config: ""
        feature-gates: ` + backOff + " #!conflict\n"},
	{name: "kubeadm's variable", file: "kubelet", places: 1, text: "KUBELET_EXTRA_ARGS=--feature-gates=" + backOff + "\n"},
	{name: "bootstrap.sh", places: 1, text: "#!/bin/sh\n" + call + "--kubelet-extra-args --feature-gates=" + backOff + "\n"},
	{name: "EKS on Windows", file: "a.ps1", places: 1, text: "& $Script -KubeletExtraArgs '--feature-gates=" + backOff + "'\n"},
	{name: "an EKSConfig", places: 1, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: EKSConfig
spec: {kubeletExtraArgs: {feature-gates: ` + backOff + "}}\n"},
	{name: "Talos", places: 1, text: "machine: {kubelet: {extraArgs: {feature-gates: " + backOff + "}}}\n"},
	{name: "k3s, whose drop-ins give the default", places: 1, text: "kubelet-arg: [feature-gates=" + backOff + "]\n"},
	{name: "a command with no file", places: 1, text: "#!/bin/sh\nkubelet --feature-gates=" + backOff + " #?conflict\n"},
	{name: "a variable of no installer's", file: "kubelet", places: 1,
		text: "KUBELET_OPTS=--feature-gates=" + backOff + " #?conflict\n"},

	{name: "the file's default threshold counts as reserved", places: 1, text: worker + `        memory-manager-policy: Static
        kube-reserved: memory=1Gi
        reserved-memory: 0:memory=1124Mi
`},
	{name: "an amount that leaves that threshold out", places: 1, text: worker + `        memory-manager-policy: Static
        kube-reserved: memory=1Gi
        reserved-memory: 0:memory=1Gi #!conflict
`},
	{name: "a flag that no kubelet with a file takes", places: 1, text: worker + "        help: 'false' #!conflict\n"},
}

func TestAnInstallersFormatHasAConfigFile(t *testing.T) {
	options := scanCase{format: formats.KubeadmEnv}.options()
	result := scan.CheckText("a", []byte("KUBELET_KUBEADM_ARGS=--feature-gates="+backOff+"\n"), options)
	if problems := result.Problems(); len(problems) > 0 {
		t.Error(problems)
	}
}
