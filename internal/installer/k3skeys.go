package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// The keys of a k3s or RKE2 config file that hold kubelet's flags.
const (
	K3sLabels = "node-label"
	K3sTaints = "node-taint"
	K3sArgs   = "kubelet-arg"
)

// k3sOwnFlags holds the other keys whose values reach kubelet as they stand.
var k3sOwnFlags = [...]struct{ key, flag string }{
	{key: "node-name", flag: "hostname-override"},
	{key: "node-ip", flag: "node-ip"},
	{key: "cluster-dns", flag: "cluster-dns"},
	{key: "cluster-domain", flag: "cluster-domain"},
	{key: "resolv-conf", flag: "resolv-conf"},
}

// k3sOtherKeys holds the options of the server and agent commands of k3s and RKE2.
// A "*" stands for a family of them.
var k3sOtherKeys = [...]string{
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

// IsK3sKubeletKey reports whether a config file's key holds kubelet's flags.
func IsK3sKubeletKey(key string) bool {
	key = strings.TrimSuffix(key, "+")
	return key == K3sLabels || key == K3sTaints || key == K3sArgs
}

// IsK3sKey reports whether k3s or RKE2 knows a config file's key.
func IsK3sKey(key string) bool {
	name := strings.TrimSuffix(key, "+")
	return IsK3sKubeletKey(key) || slices.ContainsFunc(k3sOtherKeys[:], func(pattern string) bool {
		prefix, suffix, isFamily := strings.Cut(pattern, "*")
		return name == pattern || isFamily && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
	})
}

// checkUnknownK3sKey reports a key that was meant for kubelet. K3s's
// stripInvalidFlags skips each key that it does not know, with only a log line.
func checkUnknownK3sKey(field document.Node, r *report.Report) {
	key := strings.TrimSuffix(field.Key, "+")
	p := dropped(field.Source, "k3s does not know this key, and skips it")
	p.Fix = report.Nearest(key, slices.Values([]string{K3sArgs, K3sLabels, K3sTaints}))
	switch {
	case p.Fix != "":
	case strings.Contains(chars.Fold(key), "kubelet") || isKubeletFlag(key):
		p.Cause += "; kubelet's flags go under " + K3sArgs
	case key == "labels" || key == "taints":
		p.Fix = "node-" + strings.TrimSuffix(key, "s")
	case len(Mentions(field)) > 0:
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

// rke2CloudProvider returns the argument that RKE2 makes of cloud-provider-name.
func rke2CloudProvider(field document.Node, r *report.Report) []kubeletargs.Word {
	switch field.Text {
	case "rancher-vsphere", "harvester", "ovirt": // validateCloudProvider turns these into "external"
		return nil
	case "aws":
		r.Add(NotJudged(field.Source,
			"older releases of RKE2 make --cloud-provider=aws of this key, which kubelet refuses; "+
				"newer ones only take the node's name from the cloud"))
		return nil
	}
	return ownArgument("cloud-provider", field)
}
