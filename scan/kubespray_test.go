package scan_test

var kubesprayCases = []scanCase{
	{name: "variables of one field", places: 1, text: `
kubelet_max_pods: "200"
kubelet_pod_pids_limit: many #!invalid-value
kubelet_healthz_port: "{{ port }}"
kubelet_kubelet_cgroups: >-
  {% if a %}

  /a{% endif %}
kubelet_rotate_server_certificates: "yes"
kubelet_enforce_node_allocatable: pods, all #!invalid-value
kube_pid_reserved: 1000
system_memory_reserved: 1GB #!invalid-value
eviction_hard: {}
tls_min_version: "1.2" #!invalid-value
`},
	{name: "variables that another switches on", version: "1.35", places: 1, text: `
kubelet_fail_swap_on: false
kubelet_swap_behavior: Some #!invalid-value
kubelet_tracing: true
kubelet_tracing_sampling_rate_per_million: many #!invalid-value
kubelet_fail_cgroup_v1: never #!invalid-value
`},
	{name: "and that are not written", places: 1, text: `
kubelet_max_pods: 1
kubelet_swap_behavior: Some
kubelet_tracing_sampling_rate_per_million: many
default_kubelet_config_dir: /a
`},
	{name: "a variable of one flag", places: 1, text: `
kubelet_address: nowhere #!invalid-value
kubelet_runtime_cgroups: "/{{ slice }}/containerd.service"
`},
	{name: "gates, for kube_version", version: "own", places: 1, text: `
kube_version: v1.34.1
kube_feature_gates: [NotForKubelet=true]
kubelet_feature_gates:
- MemoryQoS=True
- NodeLogQuery={{ logs }}
- DynamicKubeletConfig=true #!removed-gate
- A=true,B=true #!syntax
- "{{ more }}" #?unresolved
`},
	{name: "the gates of all components", places: 1, text: `
kube_feature_gates: [DynamicKubeletConfig=true] #!removed-gate
`},
	{name: "flags pass through systemd", places: 1, text: `
kubelet_custom_flags:
- --max-pods 20 --v={{ level }}
- --planted=x #!unknown-flag
- --node-labels=a=b, c=d #!stray-word
`},
	{name: "extra fields", places: 1, text: `
kubelet_max_pods: -1
kubelet_feature_gates: [MemoryQoS=true]
kubelet_config_extra_args:
  maxPods: 20
  maxPod: 20 #!unknown-field
  shutdownGracePeriod: 5m #!dropped
  shutdownGracePeriodCriticalPods: 0m20s
  featureGates: {NodeLogQuery: true} #!dropped
  cpuManagerPolicy: none
`},
	{name: "an inventory", version: "own", places: 2, text: `
all:
  vars: {kube_version: 1.34.1}
  hosts:
    a: {kubelet_max_pods: -1} #!invalid-value
  children:
    workers:
      vars:
        kubelet_feature_gates: [InTreePluginAWSUnregister=true] #!removed-gate
`},
	{name: "another role's shapes", places: 1, text: `
kubelet_feature_gates: {A: true} #?unresolved
kubelet_custom_flags: "{{ flags }}" #?unresolved
`},
	{name: "a name that any role may have is left to be read as a spec", places: 1, text: `
tls_min_version: "1.2" #!invalid-key
`},
}
