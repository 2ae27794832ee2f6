package bottlerocket

import (
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// A row is a key of settings.kubernetes, and the setting that the templates make of it.
type row struct {
	key     string
	setting kubelet.Setting
	form    form
	// rule is for the value, or for each value of a list or table. It may be nil.
	rule rule
	// doubt is a further rule, for what Bottlerocket may or may not keep. It only warns, and may be nil.
	doubt rule
	// entries are the keys that a table may have.
	entries []string
}

// A form is the type of a key's value.
type form int

const (
	text      form = iota
	number         // an integer
	percent        // an integer, or a string that holds one
	truth          // a boolean
	texts          // a list of strings
	oneOrList      // a string, or a list of them
	table          // of strings
	labels         // a table of strings with any keys
	taints         // a table of "value:Effect", or of lists of those
	switches       // a list of the options that are true
	memory         // a table for each NUMA node, with "enabled" and its amounts
)

var (
	// signals mirrors KubernetesEvictionKey.
	signals = []string{
		"imagefs.available", "imagefs.inodesFree", "memory.available", "nodefs.available", "nodefs.inodesFree",
		"pid.available",
	}
	// resources mirrors KubernetesReservedResourceKey, and memories KubernetesMemoryReservationKey.
	resources = []string{"cpu", "ephemeral-storage", "memory", "pid"}
	memories  = []string{"hugepages-1Gi", "hugepages-2Mi", "memory"}
)

// rows are in the order in which they are written. TOML needs the tables to come last.
var rows = [...]row{
	{key: "allowed-unsafe-sysctls", setting: kubelet.AllowedUnsafeSysctls, form: texts, rule: unquoted},
	{key: "cloud-provider", setting: kubelet.CloudProvider, rule: provider},
	{key: "cluster-dns-ip", setting: kubelet.ClusterDNS, form: oneOrList, rule: all(address, unquotedAddress)},
	{key: "cluster-domain", setting: kubelet.ClusterDomain, rule: all(unquoted, domain), doubt: plainDomain},
	{key: "container-log-max-files", setting: kubelet.ContainerLogMaxFiles, form: number},
	{key: "container-log-max-size", setting: kubelet.ContainerLogMaxSize, rule: all(unquoted, quantity)},
	{key: "container-log-max-workers", setting: kubelet.ContainerLogMaxWorkers, form: number},
	{key: "container-log-monitor-interval", setting: kubelet.ContainerLogMonitorInterval, rule: duration},
	{key: "cpu-cfs-quota-enforced", setting: kubelet.CPUCFSQuota, form: truth},
	{key: "cpu-manager-policy", setting: kubelet.CPUManagerPolicy, rule: unquoted},
	{key: "cpu-manager-policy-options", setting: kubelet.CPUManagerPolicyOptions, form: switches, rule: cpuOption},
	{key: "cpu-manager-reconcile-period", setting: kubelet.CPUManagerReconcilePeriod, rule: duration},
	{key: "event-burst", setting: kubelet.EventBurst, form: number},
	{key: "event-qps", setting: kubelet.EventQPS, form: number},
	{key: "eviction-max-pod-grace-period", setting: kubelet.EvictionMaxPodGracePeriod, form: number, rule: unsigned},
	{key: "hostname-override", setting: kubelet.HostnameOverride, rule: hostname},
	{key: "image-gc-high-threshold-percent", setting: kubelet.ImageGCHighThreshold, form: percent},
	{key: "image-gc-low-threshold-percent", setting: kubelet.ImageGCLowThreshold, form: percent},
	{key: "image-maximum-gc-age", setting: kubelet.ImageMaximumGCAge, rule: duration},
	{key: "image-minimum-gc-age", setting: kubelet.MinimumImageTTLDuration, rule: duration},
	{key: "kube-api-burst", setting: kubelet.KubeAPIBurst, form: number},
	{key: "kube-api-qps", setting: kubelet.KubeAPIQPS, form: number},
	{key: "log-level", setting: kubelet.V, form: number, rule: oneByte},
	{key: "max-pods", setting: kubelet.MaxPods, form: number},
	{key: "memory-manager-policy", setting: kubelet.MemoryManagerPolicy, rule: unquoted},
	{key: "memory-swap-behavior", setting: kubelet.MemorySwapSwapBehavior, rule: unquoted},
	{key: "node-ip", setting: kubelet.NodeIP, rule: address},
	{key: "pod-pids-limit", setting: kubelet.PodMaxPIDs, form: number},
	{key: "provider-id", setting: kubelet.ProviderID, rule: all(unquoted, url), doubt: plainURL},
	{key: "registry-burst", setting: kubelet.RegistryBurst, form: number},
	{key: "registry-qps", setting: kubelet.RegistryQPS, form: number},
	{key: "reserved-cpus", setting: kubelet.ReservedCPUs, rule: all(unquoted, cpuList)},
	{key: "seccomp-default", setting: kubelet.SeccompDefault, form: truth},
	{key: "server-tls-bootstrap", setting: kubelet.RotateServerCertificates, form: truth},
	{key: "shutdown-grace-period", setting: kubelet.ShutdownGracePeriod, rule: duration},
	{key: "shutdown-grace-period-for-critical-pods", setting: kubelet.ShutdownGracePeriodCriticalPods, rule: duration},
	{key: "single-process-oom-kill", setting: kubelet.SingleProcessOOMKill, form: truth},
	{key: "topology-manager-policy", setting: kubelet.TopologyManagerPolicy, rule: unquoted},
	{key: "topology-manager-scope", setting: kubelet.TopologyManagerScope, rule: unquoted},

	{key: "eviction-hard", setting: kubelet.EvictionHard, form: table, rule: threshold, entries: signals},
	{key: "eviction-soft", setting: kubelet.EvictionSoft, form: table, rule: threshold, entries: signals},
	{
		key: "eviction-soft-grace-period", setting: kubelet.EvictionSoftGracePeriod,
		form: table, rule: duration, entries: signals,
	},
	{key: "kube-reserved", setting: kubelet.KubeReserved, form: table, rule: quantity, entries: resources},
	{key: reservedMemory, setting: kubelet.ReservedMemory, form: memory, rule: all(quantity, decimal), entries: memories},
	{key: "node-labels", setting: kubelet.NodeLabels, form: labels},
	{key: "node-taints", setting: kubelet.RegisterWithTaints, form: taints},
	{key: "system-reserved", setting: kubelet.SystemReserved, form: table, rule: quantity, entries: resources},
}

// KeyOf returns the key of settings.kubernetes that gives kubelet a setting, or "" if none does.
func KeyOf(s kubelet.Setting) string {
	for _, row := range rows {
		if row.setting == s {
			return row.key
		}
	}
	return ""
}

const reservedMemory = "memory-manager-reserved-memory"

// otherKeys are for the rest of the node, or decide only what the preset leaves unknown.
var otherKeys = [...]string{
	"api-server", "authentication-mode", "bootstrap-token", "cluster-certificate", "cluster-name",
	"credential-providers", "device-ownership-from-security-context", "hostname-override-source",
	"pod-infra-container-image", "server-certificate", "server-key", "standalone-mode", "static-pods",
	"static-pods-enabled",
}

// Preset is what the templates set themselves. What differs between Bottlerocket's variants or releases is unknown.
var Preset = preset.Preset{
	Installer: name,
	Flags: preset.Rows{
		{Setting: kubelet.BootstrapKubeconfig, State: preset.Unknown},
		{Setting: kubelet.CertDir, Value: "/var/lib/kubelet/pki"},
		{Setting: kubelet.CloudProvider, State: preset.Unknown},
		{Setting: kubelet.Config, Value: "/etc/kubernetes/kubelet/config"},
		{Setting: kubelet.ContainerRuntimeEndpoint, Value: "unix:///run/containerd/containerd.sock"},
		{Setting: kubelet.HostnameOverride, State: preset.Unknown},
		{Setting: kubelet.ImageCredentialProviderBinDir, State: preset.Unknown},
		{Setting: kubelet.ImageCredentialProviderConfig, State: preset.Unknown},
		{Setting: kubelet.Kubeconfig, State: preset.Unknown},
		{Setting: kubelet.NodeIP, State: preset.Unknown},
		{Setting: kubelet.RuntimeCgroups, Value: "/runtime.slice/containerd.service"},
		// This is a field. It stands here, since it merges with what is read as a flag.
		{
			Setting: kubelet.KubeReserved, State: preset.Unknown, Rule: preset.MergesUnder,
			Value: "ephemeral-storage=1Gi", UnknownKeys: "cpu,memory",
		},
	},
	Config: &preset.Config{Fields: preset.Rows{
		// These depend on standalone-mode, server-certificate and static-pods-enabled.
		{Setting: kubelet.Address, State: preset.Unknown},
		{Setting: kubelet.AnonymousAuth, State: preset.Unknown},
		{Setting: kubelet.AuthenticationTokenWebhook, State: preset.Unknown},
		{Setting: kubelet.AuthorizationMode, State: preset.Unknown},
		{Setting: kubelet.ClientCAFile, State: preset.Unknown},
		{Setting: kubelet.PodManifestPath, State: preset.Unknown},
		{Setting: kubelet.RotateServerCertificates, State: preset.Unknown},
		{Setting: kubelet.TLSCertFile, State: preset.Unknown},
		{Setting: kubelet.TLSPrivateKeyFile, State: preset.Unknown},

		{Setting: kubelet.CgroupDriver, Value: "systemd"},
		{Setting: kubelet.CgroupRoot, Value: "/"},
		{Setting: kubelet.ClusterDNS, State: preset.Unknown},
		{Setting: kubelet.ClusterDomain, Value: "cluster.local"},
		{Setting: kubelet.EnableDebuggingHandlers, State: preset.Unknown},
		{Setting: kubelet.FailSwapOn, State: preset.Unknown},
		{Setting: kubelet.FeatureGates, State: preset.Unknown},
		{Setting: kubelet.HairpinMode, Value: "hairpin-veth"},
		{Setting: kubelet.KubeReservedCgroup, Value: "/runtime", UnlessFlag: kubelet.ReservedCPUs},
		{Setting: kubelet.MaxPods, State: preset.Unknown},
		{Setting: kubelet.PodMaxPIDs, Value: "1048576"},
		{Setting: kubelet.ProtectKernelDefaults, Value: "true"},
		{Setting: kubelet.ProviderID, State: preset.Unknown},
		{Setting: kubelet.ReadOnlyPort, Value: "0"},
		{Setting: kubelet.ResolvConf, Value: "/run/netdog/resolv.conf"},
		{Setting: kubelet.RuntimeRequestTimeout, Value: "15m0s"},
		{Setting: kubelet.SeccompDefault, State: preset.Unknown},
		{Setting: kubelet.SerializeImagePulls, Value: "false"},
		{Setting: kubelet.SystemReservedCgroup, State: preset.Unknown, UnlessFlag: kubelet.ReservedCPUs},
		{Setting: kubelet.TLSCipherSuites, State: preset.Unknown},
		{Setting: kubelet.VolumePluginDir, Value: "/var/lib/kubelet/plugins/volume/exec"},
	}},
}
