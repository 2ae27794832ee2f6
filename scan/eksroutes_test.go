package scan_test

import "strings"

// These cases are of what nodeadm, bootstrap.sh and the controllers over them do to a user's settings.

const (
	eksNodeConfig = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n"
	eksMessage    = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n"
	eksNodePart   = "--B\nContent-Type: application/node.eks.aws\n\n"
	eksScriptPart = "--B\nContent-Type: text/x-shellscript\n\n#!/bin/bash\n"
	eksCall       = "/etc/eks/bootstrap.sh demo --kubelet-extra-args "
	eksSoft       = "'--eviction-soft=memory.available<1Gi'"
	eksProvider   = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: "
)

// nodeClass returns an EC2NodeClass with more of its spec, and user data if that is not empty.
func nodeClass(alias, spec, userData string) string {
	class := "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nspec:\n"
	if alias != "" {
		class += "  amiSelectorTerms: [{alias: " + alias + "@latest}]\n"
	}
	if class += spec; userData != "" {
		class += "  userData: |\n    " + strings.ReplaceAll(userData, "\n", "\n    ")
	}
	return class
}

var eksRouteCases = []scanCase{
	{name: "nodeadm's period for critical pods", places: 1, text: eksNodeConfig + `    config:
      shutdownGracePeriod: 20s #!conflict`},
	{name: "nodeadm has no periods before 1.34", version: "1.33", places: 1, text: eksNodeConfig + `    config:
      shutdownGracePeriod: 20s`},
	{name: "nodeadm's whole period", places: 1, text: eksNodeConfig + `    config:
      shutdownGracePeriodCriticalPods: 45s`},
	{name: "nodeadm's periods beside those by priority", places: 1, text: eksNodeConfig + `    config:
      shutdownGracePeriodCriticalPods: 0s
      shutdownGracePeriodByPodPriority: [{priority: 0, shutdownGracePeriodSeconds: 60}] #!conflict`},
	{name: "nodeadm gives no grace period", places: 1, text: eksNodeConfig + `    flags:
    - --eviction-soft=memory.available<1Gi #!conflict`},
	{name: "a piece of a NodeConfig", format: "nodeadm", places: 1, text: `
flags:
- --eviction-soft=memory.available<1Gi #?conflict`},
	{name: "a NodeConfig over others", file: "etc/eks/nodeadm.d/a.yaml", places: 1, text: eksNodeConfig + `    flags:
    - --eviction-soft=memory.available<1Gi #?conflict`},
	{name: "another folder, and no fields", places: 1, text: eksNodeConfig + `    flags:
    - --config-dir=/etc/mine #?unresolved`},
	{name: "a flag replaces the reservations of nodeadm", places: 1, text: eksNodeConfig + `    flags:
    - --kube-reserved=memory=1Gi #?dropped`},
	{name: "a field adds to them", places: 1, text: eksNodeConfig + `    config: {kubeReserved: {memory: 1Gi}}`},
	{name: "a flag replaces those of bootstrap.sh", file: "a.sh", places: 1,
		text: eksCall + "--kube-reserved=cpu=1,memory=1Gi #?dropped"},
	{name: "a flag names them all", file: "a.sh", places: 1,
		text: eksCall + "--kube-reserved=cpu=1,memory=1Gi,ephemeral-storage=2Gi"},
	{name: "maxPods beats its expression", places: 1, text: eksNodeConfig + `    maxPodsExpression: max_pods - 1
    config:
      maxPods: 50 #?dropped`},
	{name: "a script edits nodeadm's file", file: "userdata", places: 1,
		text: eksMessage + eksNodePart + eksNodeConfig +
			"    config:\n      shutdownGracePeriod: 20s #?conflict\n" +
			eksScriptPart + "./tune /etc/kubernetes/kubelet/config.json\n--B--\n"},

	{name: "a blank line before the message", file: "userdata", places: 1,
		text: "\n #!dropped\n" + eksMessage + eksNodePart + eksNodeConfig + "    flags: [--v=1]\n--B--\n"},
	{name: "a message within the message", file: "userdata",
		text: "MIME-Version: 1.0 #!dropped\nContent-Type: multipart/mixed; boundary=A\n\n--A\n" +
			eksMessage + eksNodePart + "kind: NodeConfig\n--B--\n--A--\n"},
	{name: "a message of one part", file: "userdata", places: 1,
		text: "Content-Type: application/node.eks.aws\n\n" + eksNodeConfig + "    flags: [--v=1]\n"},
	{name: "a message of one part that starts a document", file: "userdata", places: 1,
		text: "Content-Type: application/node.eks.aws #!dropped\n\n---\n" + eksNodeConfig + "    flags: [--v=1]\n"},

	{name: "bootstrap.sh gives no grace period", file: "a.sh", places: 1, text: eksCall + eksSoft + " #!conflict"},
	{name: "a script edits the file of bootstrap.sh", file: "a.sh", places: 1,
		text: "./tune /etc/kubernetes/kubelet/kubelet-config.json\n" + eksCall + eksSoft + " #?conflict"},
	{name: "a blank for a person is two redirections", file: "a.sh",
		text: "/etc/eks/bootstrap.sh <name> --kubelet-extra-args --max-pods=5 #?unresolved"},
	{name: "two redirections are no blank", file: "a.sh", places: 1, text: eksCall + "--planted=x </dev/null >log #!unknown-flag"},
	{name: "bootstrap.sh makes way for reserved CPUs", file: "a.sh", places: 1, text: eksCall + "--reserved-cpus=0"},
	{name: "bootstrap.sh names the reserved cgroups", file: "a.sh", places: 1,
		text: eksCall + "--enforce-node-allocatable=pods,kube-reserved"},
	{name: "bootstrap.sh names none beside reserved CPUs", file: "a.sh", places: 1,
		text: eksCall + "'--reserved-cpus=0 --enforce-node-allocatable=pods,kube-reserved' #!conflict"},

	{name: "a class and its user data are one place", places: 1, text: nodeClass("al2023",
		"  kubelet:\n    evictionSoft: {memory.available: 1Gi}\n",
		eksNodeConfig+"    config:\n      evictionSoftGracePeriod: {memory.available: 1m}")},
	{name: "a class alone", places: 1, text: nodeClass("al2023",
		"  kubelet:\n    evictionSoft: {memory.available: 1Gi} #!conflict\n", "")},
	{name: "what Karpenter overwrites", places: 1, text: nodeClass("al2023", "", eksNodeConfig+`    config:
      maxPods: 50 #!dropped
      clusterDNS: [10.0.0.10] #?dropped
      registerWithTaints: [{key: a, effect: NoSchedule}] #!dropped`)},
	{name: "the class's fields win", places: 1, text: nodeClass("al2023",
		"  kubelet: {maxPods: 60, podsPerCore: 2, kubeReserved: {cpu: 1m}}\n", eksNodeConfig+`    config:
      maxPods: 50 #?unused
      podsPerCore: 2
      kubeReserved:
        memory: 1Gi
        cpu: 2m #?unused`)},
	{name: "Karpenter beats an expression", places: 1, text: nodeClass("al2023", "",
		"kind: NodeConfig #?unused\napiVersion: node.eks.aws/v1alpha1\nspec: {kubelet: {maxPodsExpression: max_pods}}")},
	{name: "a script's NodeConfig lies over Karpenter's", places: 2, text: nodeClass("al2023", "",
		"#!/bin/bash\ncat <<EOF >/etc/eks/nodeadm.d/a.yaml\n"+eksNodeConfig+"    config: {maxPods: 50}\nEOF")},
	{name: "a file's NodeConfig lies over Karpenter's", places: 2, text: nodeClass("al2023", "",
		eksMessage+"--B\nContent-Type: text/cloud-config\n\nwrite_files:\n- path: /etc/eks/nodeadm.d/a.yaml\n"+
			"  content: |\n    "+strings.ReplaceAll(eksNodeConfig, "\n", "\n    ")+"    config: {maxPods: 50}\n--B--")},
	{name: "a taints flag under Karpenter", places: 1, text: nodeClass("", "  amiFamily: AL2023\n",
		eksNodeConfig+"    flags:\n    - --register-with-taints=a=b:NoSchedule #!dropped")},
	{name: "bootstrap.sh on AL2023", places: 2,
		text: nodeClass("al2023", "", "#!/bin/bash\n"+eksCall+"--v=1 #!dropped")},
	{name: "cloud-config is no NodeConfig", places: 1,
		text: nodeClass("al2023", "", "#cloud-config #!dropped\nntp: {}")},
	{name: "a NodeConfig on AL2", places: 2, text: nodeClass("al2", "",
		"apiVersion: node.eks.aws/v1alpha1 #!dropped\nkind: NodeConfig\nspec: {kubelet: {flags: [--v=1]}}")},
	{name: "a second call on AL2", places: 2, text: nodeClass("al2", "", "#!/bin/bash\n"+eksCall+"--v=1 #!dropped")},
	{name: "the fields that reach AL2", places: 1, text: nodeClass("al2", `  kubelet:
    podsPerCore: 2
    clusterDNS: [10.0.0.10, 10.0.0.11] #!dropped
    cpuManagerPolicy: none #!dropped
    evictionSoft: {memory.available: 1Gi} #!conflict`, "")},
	{name: "a second call on Windows", places: 2, text: nodeClass("windows2022", "",
		"& $Script -KubeletExtraArgs '--windows-service' #!dropped")},
	{name: "Bottlerocket", places: 1, text: nodeClass("bottlerocket", "  kubelet:\n    podsPerCore: 2 #!dropped\n",
		"[settings.kubernetes]\nmax-pods = 50 #!dropped")},
	{name: "a custom image", places: 2, text: nodeClass("", `  amiFamily: Custom
  kubelet:
    maxPods: 50
    podsPerCore: 2 #?unused
`, eksNodeConfig+"    flags: [--max-pods=50, --register-with-taints=a=b:NoSchedule]")},
	{name: "a class of no known image", places: 2, text: nodeClass("",
		"  kubelet:\n    evictionSoftGracePeriod: {memory.available: 1m}\n",
		eksNodeConfig+"    flags:\n    - --eviction-soft=memory.available<1Gi #?conflict")},
	{name: "a template chooses the family", file: "a.yaml.j2", places: 2, text: nodeClass("",
		"{% if new %}\n  amiFamily: AL2023\n{% endif %}\n", "{% if not new %}\n"+eksCall+"--v=1\n{% endif %}")},

	{name: "an EKSConfig", places: 1, text: eksProvider + `EKSConfig
spec:
  dnsClusterIP: 10.0.0.10
  kubeletExtraArgs:
    eviction-soft: memory.available<1Gi #!conflict
    provider-id: '"a #b"' #!cannot-carry`},
	{name: "an EKSConfig's address", places: 1, text: eksProvider + `EKSConfig
spec:
  dnsClusterIP: kube-dns #!invalid-value`},
	{name: "a command before bootstrap.sh", places: 1, text: eksProvider + `EKSConfig
spec:
  preBootstrapCommands: [./tune /etc/kubernetes/kubelet/kubelet-config.json]
  kubeletExtraArgs:
    eviction-soft: memory.available<1Gi #?conflict`},
	{name: "a command after bootstrap.sh", places: 1, text: eksProvider + `EKSConfig
spec:
  postBootstrapCommands: [./tune /etc/kubernetes/kubelet/kubelet-config.json]
  kubeletExtraArgs:
    eviction-soft: memory.available<1Gi #?conflict`},
	{name: "a script in place of bootstrap.sh", places: 1, text: eksProvider + `EKSConfig
spec:
  boostrapCommandOverride: /opt/mine.sh
  kubeletExtraArgs:
    eviction-soft: memory.available<1Gi #?conflict`},
	{name: "a NodeadmConfig", places: 1, text: eksProvider + `NodeadmConfig
spec:
  kubelet:
    flags:
    - --node-labels="a=b" #!cannot-carry
    - --node-labels='c=d'
    - --node-labels=\"e=f\"
    - --eviction-soft=memory.available<1Gi #!conflict`},
	{name: "a command before nodeadm", places: 1, text: eksProvider + `NodeadmConfig
spec:
  preNodeadmCommands: [./tune /etc/kubernetes/kubelet/config.json]
  kubelet:
    flags:
    - --eviction-soft=memory.available<1Gi #?conflict`},
}
