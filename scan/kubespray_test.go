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
	{name: "a value under a tag is unknown", places: 1, text: `
all:
  vars:
    registry_password: !vault |
      $ANSIBLE_VAULT;1.1;AES256
      6162
    kubelet_healthz_port: !vault 6162
    kubelet_config_extra_args: {podPidsLimit: !unsafe "{{ a }}"}
    kubelet_custom_flags: !vault 6162 #?unresolved
    kubelet_max_pods: lots #!invalid-value
`},
	{name: "but not in kubelet's own file", text: `
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
maxPods: !vault 6162 #!unresolved
`},
	{name: "slips and retired names", places: 1, text: `
kubelet_max_pods: 10
kubelet_max_podz: 10 #?unused
kubelet_custom_flag: [--v=2] #?unused
system_memory_reserve: 1Gi #?unused
kubelet_node_custom_flags: [--v=2] #?unresolved
kube_master_cpu_reserved: 1 #?unresolved
kubelet_node_config_extra_args: {}
kubeadm_feature_gates: [A=true]
kube_reserved: true
`},
	{name: "a slip alone", text: `
kubelet_max_podz: 10 #?unused
`},
	{name: "the sample's own variable is a sign, and no setting", places: 1, text: `
default_kubelet_config_dir: "{{ kube_config_dir }}/dynamic_kubelet_dir"
system_memory_reserved: 1GB #!invalid-value
`},
	{name: "a file of kubespray's group", file: "group_vars/kube_node.yml", places: 1, text: `
system_memory_reserved: 1GB #!invalid-value
`},
	{name: "a folder of kubespray's group", file: "a/group_vars/k8s_cluster/b.yml", places: 1, text: `
eviction_hard: #?defaults-changed
  memory.availble: 5% #!invalid-key
`},
	{name: "any other group may be another role's", file: "group_vars/databases.yml", text: `
system_memory_reserved: 1GB
`},
	{name: "another role's shapes", places: 1, text: `
kubelet_feature_gates: {A: true} #?unresolved
kubelet_custom_flags: "{{ flags }}" #?unresolved
`},
	{name: "a name that any role may have is left to be read as a spec", places: 1, text: `
tls_min_version: "1.2" #!invalid-key
`},
}
