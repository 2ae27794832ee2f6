package k3s

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// The keys of a k3s or RKE2 config file that hold kubelet's flags.
const (
	Labels = "node-label"
	Taints = "node-taint"
	Args   = "kubelet-arg"
)

// Other keys that bear on kubelet. CloudProvider and Profile are RKE2's.
const (
	NodeName      = "node-name"
	ClusterDNS    = "cluster-dns"
	ClusterDomain = "cluster-domain"
	ProtectKernel = "protect-kernel-defaults"
	CloudProvider = "cloud-provider-name"
	Profile       = "profile"
)

// derivedFlags holds the flag for each other key that gives kubelet a value.
var derivedFlags = map[string]string{
	NodeName:      "hostname-override",
	"node-ip":     "node-ip",
	ClusterDNS:    "cluster-dns",
	ClusterDomain: "cluster-domain",
	"resolv-conf": "resolv-conf",
	ProtectKernel: "protect-kernel-defaults",
	"v":           "v",
	CloudProvider: "cloud-provider",
	Profile:       "protect-kernel-defaults",
}

// switchKeys change what k3s sets itself.
var switchKeys = [...]string{"data-dir", "disable", "enable-servicelb", "rootless", "with-node-id"}

// shortOptions holds the key for each of the above that has a letter too.
var shortOptions = map[string]string{"c": "config", "d": "data-dir", "i": "node-ip"}

// booleanKeys are the options that take a value only after "=". A "*" stands for a family of them.
var booleanKeys = [...]string{
	"cluster-init", "cluster-reset", "debug", "disable-*", "docker", "embedded-registry", "enable-*",
	"etcd-disable-snapshots", "etcd-expose-metrics", "etcd-s3", ProtectKernel, "rootless", "secrets-encryption",
	"selinux", "with-node-id",
}

// otherKeys holds the options of the server and agent commands of k3s and RKE2.
// A "*" stands for a family of them.
var otherKeys = [...]string{
	"*-extra-env", "*-extra-mount", "*-image", "advertise-*", "agent-token*", "airgap-extra-registry",
	"alsologtostderr", "apiserver-*", "audit-policy-file", "bind-address", "cloud-provider-config",
	"cloud-provider-name", "cluster-*", "cni", "config", "container-runtime-endpoint", "control-plane-*", "data-dir",
	"datastore-*", "debug", "default-*", "disable", "disable-*", "docker", "egress-selector-mode", "embedded-registry",
	"enable-pprof", "enable-servicelb", "etcd-*", "flannel-*", "helm-*", "https-listen-port",
	"image-credential-provider-*", "image-service-endpoint", "ingress-controller", "kine-tls", "kube-apiserver-arg",
	"kube-cloud-controller-*", "kube-controller-*", "kube-proxy-arg", "kube-scheduler-arg", "kubelet-path",
	"lb-server-port", "log", "node-external-*", "node-internal-dns", "node-ip", "node-name*", "nonroot-devices",
	"pod-security-admission-config-file", "prefer-bundled-bin", "prime", "private-registry", "profile",
	"protect-kernel-defaults", "resolv-conf", "rootless", "secrets-encryption*", "selinux", "server", "service-*",
	"servicelb-namespace", "snapshotter", "supervisor-*", "system-default-registry", "tls-san*", "token", "token-file",
	"v", "vmodule", "vpn-auth*", "with-node-id", "write-kubeconfig*",
}

// isKubeletKey reports whether a config file's key holds kubelet's flags.
func isKubeletKey(key string) bool {
	key = strings.TrimSuffix(key, "+")
	return key == Labels || key == Taints || key == Args
}

// isRead reports whether a key bears on kubelet.
func isRead(key string) bool {
	key = strings.TrimSuffix(key, "+")
	return isKubeletKey(key) || derivedFlags[key] != "" || slices.Contains(switchKeys[:], key)
}

// isKey reports whether k3s or RKE2 knows a config file's key.
func isKey(key string) bool {
	return isKubeletKey(key) || isAmong(otherKeys[:], strings.TrimSuffix(key, "+"))
}

func isBoolean(key string) bool { return isAmong(booleanKeys[:], key) }

func isAmong(patterns []string, key string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, suffix, isFamily := strings.Cut(pattern, "*")
		return key == pattern || isFamily && strings.HasPrefix(key, prefix) && strings.HasSuffix(key, suffix)
	})
}

// checkUnknownKey reports a key that was meant for kubelet. K3s's
// stripInvalidFlags skips each key that it does not know, with only a log line. Only its agent exits instead.
func checkUnknownKey(field document.Node, r *report.Report) {
	key := strings.TrimSuffix(field.Key, "+")
	p := installer.Ignored(field.Source, "k3s does not know this key, and skips it or exits")
	p.Fix = report.Nearest(key, slices.Values([]string{Args, Labels, Taints}))
	switch {
	case p.Fix != "":
	case strings.Contains(chars.Fold(key), "kubelet") || installer.IsKubeletFlag(key):
		p.Cause += "; kubelet's flags go under " + Args
	case key == "labels" || key == "taints":
		p.Fix = "node-" + strings.TrimSuffix(key, "s")
	default:
		return
	}
	r.Add(p)
}
