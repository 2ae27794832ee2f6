package list

import (
	"slices"
	"strings"
)

// Labels is the grammar of --node-labels.
var Labels = Grammar{Noun: "label", Sep: '=', SkipEmpty: true, Trim: true, BareKeys: true, Key: Key, Value: Value}

// KubeletLabels holds the labels that kubelet may set, though their domain is reserved.
var KubeletLabels = [...]string{
	"kubernetes.io/hostname", "kubernetes.io/os", "kubernetes.io/arch",
	"topology.kubernetes.io/zone", "topology.kubernetes.io/region",
	"beta.kubernetes.io/os", "beta.kubernetes.io/arch", "beta.kubernetes.io/instance-type",
	"failure-domain.beta.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/region",
}

// IsReserved reports whether kubelet refuses to set the label on its own Node.
// It keeps the kubernetes.io and k8s.io domains, but for [KubeletLabels] and
// two subdomains, for those who may use the API (upstream's IsKubeletLabel).
func IsReserved(key string) bool {
	domain, _, prefixed := cut(key, '/')
	if !prefixed || !under(domain, "kubernetes.io") && !under(domain, "k8s.io") {
		return false
	}
	return !slices.Contains(KubeletLabels[:], key) && !under(domain, "node.kubernetes.io") && !under(domain, "kubelet.kubernetes.io")
}

// under reports whether domain is parent or one of its subdomains.
func under(domain, parent string) bool {
	sub, ok := strings.CutSuffix(domain, parent)
	return ok && (sub == "" || strings.HasSuffix(sub, "."))
}
