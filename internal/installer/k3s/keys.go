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

// CloudProvider is RKE2's key for kubelet's --cloud-provider.
const CloudProvider = "cloud-provider-name"

// derivedFlags holds the flag for each other key whose value reaches kubelet as it stands.
var derivedFlags = map[string]string{
	"node-name":      "hostname-override",
	"node-ip":        "node-ip",
	"cluster-dns":    "cluster-dns",
	"cluster-domain": "cluster-domain",
	"resolv-conf":    "resolv-conf",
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

// isKey reports whether k3s or RKE2 knows a config file's key.
func isKey(key string) bool {
	name := strings.TrimSuffix(key, "+")
	return isKubeletKey(key) || slices.ContainsFunc(otherKeys[:], func(pattern string) bool {
		prefix, suffix, isFamily := strings.Cut(pattern, "*")
		return name == pattern || isFamily && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
	})
}

// checkUnknownKey reports a key that was meant for kubelet. K3s's
// stripInvalidFlags skips each key that it does not know, with only a log line.
func checkUnknownKey(field document.Node, r *report.Report) {
	key := strings.TrimSuffix(field.Key, "+")
	p := installer.Ignored(field.Source, "k3s does not know this key, and skips it")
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

// klogFlags are those that RKE2's logging.ExtractFromArgs takes for itself.
var klogFlags = [...]string{
	"add-dir-header", "alsologtostderr", "log-backtrace-at", "log-dir", "log-file", "log-file-max-size",
	"logtostderr", "one-output", "skip-headers", "skip-log-headers", "stderrthreshold",
}

// rke2CloudProvider is the shape of cloud-provider-name.
func rke2CloudProvider(o installer.Object, field document.Node) installer.Reading {
	switch field.Text {
	case "rancher-vsphere", "harvester", "ovirt": // validateCloudProvider turns these into "external"
		return installer.Reading{}
	case "aws":
		return installer.Failed(report.NotJudged(field.Source,
			"older releases of RKE2 make --cloud-provider=aws of this key, which kubelet refuses; "+
				"newer ones only take the node's name from the cloud"))
	}
	return installer.Derived("cloud-provider")(o, field)
}
