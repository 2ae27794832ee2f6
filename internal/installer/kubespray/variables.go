package kubespray

import "github.com/kubeletargs/kubeletargs/internal/kubelet"

// This file lists the variables of kubespray 2.32 that reach kubelet.

// A variable is one that the template kubelet-config.v1beta1.yaml.j2 makes one field of.
type variable struct {
	name, field string
	writing     writing
	// follows says that it is written after kubelet_config_extra_args, and so wins over the same field there.
	follows bool
	// fallback is kubespray's default for one that follows, if it has been the same since kubespray 2.25.
	fallback string
	// when reports whether the map shows that it is written at all. It is nil if it always is.
	when func(*scope) bool
}

type writing int

const (
	bare    writing = iota // {{ x }}, which kubelet reads as YAML again
	quoted                 // "{{ x }}"
	boolean                // {{ x | bool }}
	tree                   // a list or a map
)

var variables = []variable{
	{name: "kubelet_authentication_token_webhook", field: "authentication webhook enabled"},
	{name: "kubelet_bind_address", field: "address", writing: quoted},
	{name: "kubelet_cgroup_driver", field: "cgroupDriver"},
	{name: "kubelet_fail_cgroup_v1", field: "failCgroupV1", when: isFor135OrLater},
	{name: "kubelet_fail_swap_on", field: "failSwapOn"},
	{name: "kubelet_healthz_bind_address", field: "healthzBindAddress", writing: quoted},
	{name: "kubelet_healthz_port", field: "healthzPort"},
	{name: "kubelet_kubelet_cgroups", field: "kubeletCgroups"},
	{name: "kubelet_logfiles_max_nr", field: "containerLogMaxFiles"},
	{name: "kubelet_logfiles_max_size", field: "containerLogMaxSize"},
	{name: "kubelet_max_pods", field: "maxPods"},
	{name: "kubelet_pod_pids_limit", field: "podPidsLimit"},
	{name: "kubelet_protect_kernel_defaults", field: "protectKernelDefaults", writing: boolean},
	{name: "kubelet_rotate_certificates", field: "rotateCertificates", writing: boolean},
	{name: "kubelet_rotate_server_certificates", field: "serverTLSBootstrap", writing: boolean},
	{name: "kubelet_status_update_frequency", field: "nodeStatusUpdateFrequency", writing: quoted},
	{name: "kube_read_only_port", field: "readOnlyPort"},
	{name: "kube_cpu_reserved", field: "kubeReserved cpu", writing: quoted},
	{name: "kube_ephemeral_storage_reserved", field: "kubeReserved ephemeral-storage", writing: quoted},
	{name: "kube_memory_reserved", field: "kubeReserved memory", writing: quoted},
	{name: "kube_pid_reserved", field: "kubeReserved pid", writing: quoted},
	{name: "system_cpu_reserved", field: "systemReserved cpu", writing: quoted},
	{name: "system_ephemeral_storage_reserved", field: "systemReserved ephemeral-storage", writing: quoted},
	{name: "system_memory_reserved", field: "systemReserved memory", writing: quoted},
	{name: "system_pid_reserved", field: "systemReserved pid", writing: quoted},
	{name: "eviction_hard", field: "evictionHard", writing: tree},

	{name: "kubelet_cpu_manager_policy", field: "cpuManagerPolicy", follows: true},
	{name: "kubelet_cpu_manager_policy_options", field: "cpuManagerPolicyOptions", writing: tree, follows: true},
	{name: "kubelet_event_record_qps", field: "eventRecordQPS", follows: true, fallback: "50"},
	{name: "kubelet_image_gc_high_threshold", field: "imageGCHighThresholdPercent", follows: true},
	{name: "kubelet_image_gc_low_threshold", field: "imageGCLowThresholdPercent", follows: true},
	{name: "kubelet_make_iptables_util_chains", field: "makeIPTablesUtilChains", writing: boolean, follows: true},
	{name: "kubelet_max_parallel_image_pulls", field: "maxParallelImagePulls", follows: true},
	{name: "kubelet_seccomp_default", field: "seccompDefault", writing: boolean, follows: true},
	{name: "kubelet_shutdown_grace_period", field: "shutdownGracePeriod", follows: true, fallback: "60s"},
	{
		name: "kubelet_shutdown_grace_period_critical_pods", field: "shutdownGracePeriodCriticalPods",
		follows: true, fallback: "20s",
	},
	{name: "kubelet_streaming_connection_idle_timeout", field: "streamingConnectionIdleTimeout", follows: true},
	{name: "kubelet_swap_behavior", field: "memorySwap swapBehavior", follows: true, when: allowsSwap},
	{name: "kubelet_topology_manager_policy", field: "topologyManagerPolicy", follows: true},
	{name: "kubelet_topology_manager_scope", field: "topologyManagerScope", follows: true},
	{name: "kubelet_tracing_endpoint", field: "tracing endpoint", writing: quoted, follows: true, when: traces},
	{
		name: "kubelet_tracing_sampling_rate_per_million", field: "tracing samplingRatePerMillion",
		follows: true, when: traces,
	},
	{name: "tls_cipher_suites", field: "tlsCipherSuites", writing: tree, follows: true},
	{name: "tls_min_version", field: "tlsMinVersion", follows: true},
}

func allowsSwap(s *scope) bool { return s.isSwitch("kubelet_fail_swap_on", "false") }
func traces(s *scope) bool     { return s.isSwitch("kubelet_tracing", "true") }

func isFor135OrLater(s *scope) bool {
	minor, err := kubelet.ParseRelease(s.Release)
	return err == nil && minor >= 35
}

// flagVariables are those that the template kubelet.env.v1beta1.j2 makes one flag of.
var flagVariables = []struct{ name, flag string }{
	{"kubelet_address", "node-ip"},
	{"kubelet_flexvolumes_plugins_dir", "volume-plugin-dir"},
	{"kubelet_runtime_cgroups", "runtime-cgroups"},
}

// unusedFolder is in kubespray's sample inventory, and so in most. It only looks like a setting.
const unusedFolder = "default_kubelet_config_dir"

// The variables that hold more than one field's value.
const (
	extraFields = "kubelet_config_extra_args"
	customFlags = "kubelet_custom_flags"
	enforced    = "kubelet_enforce_node_allocatable"
	gates       = "kubelet_feature_gates"
	sharedGates = "kube_feature_gates" // which count if there are no gates for kubelet alone
)
