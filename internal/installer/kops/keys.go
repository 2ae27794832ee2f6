package kops

import "github.com/kubeletargs/kubeletargs/internal/document"

// This file lists the keys of kOps's KubeletConfigSpec, from kOps 1.29 to 1.37.0-alpha.1.

// A flag is what kOps makes of a key: the name in its struct tag, and the shape of its Go type.
type flag struct {
	name  string
	shape document.Kind
}

const (
	value   = document.Scalar
	items   = document.List
	entries = document.Map
)

// flags holds the keys that become flags. From 1.36 kOps writes most of them as the
// fields that stand for those flags, which kubelet judges by the same rules.
var flags = map[string]flag{
	"allowedUnsafeSysctls":                  {"allowed-unsafe-sysctls", items},
	"allowPrivileged":                       {"allow-privileged", value},
	"anonymousAuth":                         {"anonymous-auth", value},
	"apiServers":                            {"api-servers", value},
	"authenticationTokenWebhook":            {"authentication-token-webhook", value},
	"authenticationTokenWebhookCacheTtl":    {"authentication-token-webhook-cache-ttl", value},
	"authorizationMode":                     {"authorization-mode", value},
	"babysitDaemons":                        {"babysit-daemons", value},
	"bootstrapKubeconfig":                   {"bootstrap-kubeconfig", value},
	"cgroupDriver":                          {"cgroup-driver", value},
	"cgroupRoot":                            {"cgroup-root", value},
	"clientCaFile":                          {"client-ca-file", value},
	"cloudProvider":                         {"cloud-provider", value},
	"clusterDNS":                            {"cluster-dns", value},
	"clusterDomain":                         {"cluster-domain", value},
	"configureCbr0":                         {"configure-cbr0", value},
	"containerLogMaxFiles":                  {"container-log-max-files", value},
	"containerLogMaxSize":                   {"container-log-max-size", value},
	"cpuCFSQuota":                           {"cpu-cfs-quota", value},
	"cpuCFSQuotaPeriod":                     {"cpu-cfs-quota-period", value},
	"cpuManagerPolicy":                      {"cpu-manager-policy", value},
	"enableCadvisorJsonEndpoints":           {"enable-cadvisor-json-endpoints", value},
	"enableCustomMetrics":                   {"enable-custom-metrics", value},
	"enableDebuggingHandlers":               {"enable-debugging-handlers", value},
	"enforceNodeAllocatable":                {"enforce-node-allocatable", value},
	"eventBurst":                            {"event-burst", value},
	"eventQPS":                              {"event-qps", value},
	"evictionHard":                          {"eviction-hard", value},
	"evictionMaxPodGracePeriod":             {"eviction-max-pod-grace-period", value},
	"evictionMinimumReclaim":                {"eviction-minimum-reclaim", value},
	"evictionPressureTransitionPeriod":      {"eviction-pressure-transition-period", value},
	"evictionSoft":                          {"eviction-soft", value},
	"evictionSoftGracePeriod":               {"eviction-soft-grace-period", value},
	"experimentalAllocatableIgnoreEviction": {"experimental-allocatable-ignore-eviction", value},
	"experimentalAllowedUnsafeSysctls":      {"experimental-allowed-unsafe-sysctls", items},
	"failSwapOn":                            {"fail-swap-on", value},
	"featureGates":                          {"feature-gates", entries},
	"hairpinMode":                           {"hairpin-mode", value},
	"hostnameOverride":                      {"hostname-override", value},
	"housekeepingInterval":                  {"housekeeping-interval", value},
	"imageGCHighThresholdPercent":           {"image-gc-high-threshold", value},
	"imageGCLowThresholdPercent":            {"image-gc-low-threshold", value},
	"imagePullProgressDeadline":             {"image-pull-progress-deadline", value},
	"kernelMemcgNotification":               {"kernel-memcg-notification", value},
	"kubeAPIQPS":                            {"kube-api-qps", value},
	"kubeconfigPath":                        {"kubeconfig", value},
	"kubeletCgroups":                        {"kubelet-cgroups", value},
	"kubeReserved":                          {"kube-reserved", entries},
	"kubeReservedCgroup":                    {"kube-reserved-cgroup", value},
	"logFormat":                             {"logging-format", value},
	"logLevel":                              {"v", value},
	"maxPods":                               {"max-pods", value},
	"networkPluginMTU":                      {"network-plugin-mtu", value},
	"networkPluginName":                     {"network-plugin", value},
	"nodeStatusUpdateFrequency":             {"node-status-update-frequency", value},
	"nonMasqueradeCIDR":                     {"non-masquerade-cidr", value},
	"nvidiaGPUs":                            {"experimental-nvidia-gpus", value},
	"podCIDR":                               {"pod-cidr", value},
	"podInfraContainerImage":                {"pod-infra-container-image", value},
	"podManifestPath":                       {"pod-manifest-path", value},
	"podPidsLimit":                          {"pod-max-pids", value},
	"protectKernelDefaults":                 {"protect-kernel-defaults", value},
	"readOnlyPort":                          {"read-only-port", value},
	"reconcileCIDR":                         {"reconcile-cidr", value},
	"registerNode":                          {"register-node", value},
	"registerSchedulable":                   {"register-schedulable", value},
	"registryBurst":                         {"registry-burst", value},
	"registryPullQPS":                       {"registry-qps", value},
	"requireKubeconfig":                     {"require-kubeconfig", value},
	"resolvConf":                            {"resolv-conf", value},
	"rootDir":                               {"root-dir", value},
	"rotateCertificates":                    {"rotate-certificates", value},
	"runtimeCgroups":                        {"runtime-cgroups", value},
	"runtimeRequestTimeout":                 {"runtime-request-timeout", value},
	"seccompDefault":                        {"seccomp-default", value},
	"seccompProfileRoot":                    {"seccomp-profile-root", value},
	"serializeImagePulls":                   {"serialize-image-pulls", value},
	"streamingConnectionIdleTimeout":        {"streaming-connection-idle-timeout", value},
	"systemCgroups":                         {"system-cgroups", value},
	"systemReserved":                        {"system-reserved", entries},
	"systemReservedCgroup":                  {"system-reserved-cgroup", value},
	"tlsCertFile":                           {"tls-cert-file", value},
	"tlsCipherSuites":                       {"tls-cipher-suites", items},
	"tlsMinVersion":                         {"tls-min-version", value},
	"tlsPrivateKeyFile":                     {"tls-private-key-file", value},
	"topologyManagerPolicy":                 {"topology-manager-policy", value},
	"volumePluginDirectory":                 {"volume-plugin-dir", value},
	"volumeStatsAggPeriod":                  {"volume-stats-agg-period", value},
}

// fields holds the keys that become only fields of the config file, with the paths of those.
var fields = map[string]string{
	"crashLoopBackOffMaxContainerRestartPeriod": "crashLoopBackOff.maxContainerRestartPeriod",
	"eventRecordQPS":                  "eventRecordQPS",
	"imageMaximumGCAge":               "imageMaximumGCAge",
	"imageMinimumGCAge":               "imageMinimumGCAge",
	"maxParallelImagePulls":           "maxParallelImagePulls",
	"memorySwapBehavior":              "memorySwap.swapBehavior",
	"nodeLeaseDurationSeconds":        "nodeLeaseDurationSeconds",
	"shutdownGracePeriod":             "shutdownGracePeriod",
	"shutdownGracePeriodCriticalPods": "shutdownGracePeriodCriticalPods",
}

// respelt holds the keys that v1alpha3 spells in its own way, with their names in v1alpha2.
var respelt = map[string]string{
	"authenticationTokenWebhookCacheTTL": "authenticationTokenWebhookCacheTtl",
	"clientCAFile":                       "clientCaFile",
}

// The keys that are in neither table.
const (
	labelsKey = "nodeLabels"
	taintsKey = "taints"
	unusedKey = "dockerDisableSharedPID"
)
