package scan_test

import "github.com/kubeletargs/kubeletargs/formats"

var bottlerocketCases = []scanCase{
	{name: "what lies beside the table", file: "a.toml", places: 1, text: `
max-pods = 5 #?unresolved
[settings.kubernetes.node-labels]
a = "b"
[settings.kubernets.node-taints] #?unresolved
a = "b:NoSchedule"
[settings.kubelet] #?unresolved
a = "b"
[settings.kubelet-device-plugins.nvidia]
pass-device-specs = true
`},
	{name: "a table for kubelet alone", file: "a.toml", text: `
[settings.kubelet] #?unresolved
max-pods = 5
`},
	{name: "a table that only starts like that", file: "a.toml", text: `
[settings.kubelet-device-plugins.nvidia]
pass-device-specs = true
`},
	{name: "what Bottlerocket takes", file: "a.toml", places: 1, text: `
[settings.kubernetes]
cloud-provider = "\"\""
node-ip = "::"
provider-id = "vsphere://4204A018-f286"
cluster-domain = "1.Example."
kube-reserved.pid = "1000"
`},
	{name: "what Bottlerocket's types refuse", file: "a.toml", places: 1, text: `
[settings.kubernetes]
cpu-manager-policy = "static"
cpu-manager-policy-options = [
  "full-pcpus-only",
  "align-by-socket", #!invalid-value
]
cluster-dns-ip = "fd00::0" #!invalid-value
cluster-domain = ".local" #!invalid-value
container-log-max-size = "Mi" #!invalid-value
hostname-override = "a..b" #!invalid-value
provider-id = "a b" #!invalid-value
reserved-cpus = "+0-1" #!invalid-value
eviction-hard."memory.available" = "1_0%" #!invalid-value
kube-reserved.memory = "Gi" #!invalid-value
memory-manager-reserved-memory.0 = {enabled = true, memory = "010"} #!invalid-value
`},
	{name: "what Bottlerocket may refuse or rewrite", file: "a.toml", places: 1, text: `
[settings.kubernetes]
provider-id = "i-123" #?invalid-value
cluster-domain = "xn--a.example" #?invalid-value
`},
	{name: "what kubelet refuses", file: "a.toml", places: 1, text: `
[settings.host-containers.admin]
enabled = true
[settings.kubernetes]
cluster-name = "a"
allowed-unsafe-sysctls = [
  "net.*",
  "fs.aio-max-nr", #!not-namespaced
]
cpu-manager-policy = "Static" #!invalid-value
image-gc-high-threshold-percent = "90"
shutdown-grace-period = "10s"
shutdown-grace-period-for-critical-pods = "20s" #!conflict
[settings.kubernetes.node-labels]
tier = "web"
"k8s.io/cluster-autoscaler/enabled" = "true" #!invalid-key
"node-role.kubernetes.io/worker" = "" #!reserved-label
list = "a,b" #!invalid-value
[settings.kubernetes.node-taints]
a = "b:NoSchedule"
gpu = [":NoSchedule", "a:NoExecute"]
c = ["d:NO_SCHEDULE"] #!invalid-value
`},
	{name: "what Bottlerocket refuses", file: "a.toml", places: 1, text: `
[settings.kubernetes]
max-pods = "60" #!invalid-value
seccomp-default = 1 #!invalid-value
image-gc-low-threshold-percent = "low" #!invalid-value
cluster-dns-ip = "10.0.0.1,10.0.0.2" #!invalid-value
cloud-provider = "gce" #!invalid-value
allowed-unsafe-sysctls = "net.*" #!syntax
registry_qps = 1 #!invalid-key
image-gc-high-threshold = 90 #!invalid-key
event-burts = 1 #!invalid-key
memory-reservation-policy = "None" #?unresolved
[settings.kubernetes.node-labels]
spot = true #!invalid-value
example.com = "a" #!invalid-value
[settings.kubernetes.node-taints]
a = "NoSchedule" #!invalid-value
b = [] #!invalid-value
c = "d" #!invalid-value
[settings.kubernetes.system-reserved]
cpu = 1 #!invalid-value
storage = "1Gi" #!invalid-value
[settings.kubernetes.memory-manager-reserved-memory.0] #!invalid-value
memory = "1Gi"
`},
	{name: "what Bottlerocket loses", file: "a.toml", places: 1, text: `
[settings.kubernetes]
registry-burst = 0 #?dropped
memory-manager-policy = "static" #!dropped
memory-manager-reserved-memory.0 = {enabled = false, memory = "1Gi"}
eviction-hard = {} #?dropped
`},
	{name: "reserved CPUs take the place of the reserved cgroups", file: "a.toml", places: 1, text: `
settings.kubernetes.reserved-cpus = "0-1"
settings.kubernetes.cpu-manager-policy = "static"
settings.kubernetes.system-reserved.memory = "1Gi"
`},
	{name: "a file is all of a node's user data", file: "a.toml", places: 1, text: `
[settings.kubernetes]
shutdown-grace-period = "10s"
shutdown-grace-period-for-critical-pods = "20s" #!conflict
eviction-soft."memory.available" = "1Gi" #!conflict
`},
	{name: "a text in Terraform may be a part of it", file: "a.tf", places: 1, text: `
module "nodes" {
  bootstrap_extra_args = <<-EOT
    [settings.kubernetes]
    max-pods = ${var.most}
    log-level = -1 #!invalid-value
    eviction-soft."memory.available" = "1Gi" #?conflict
  EOT
}
`},
	{name: "a table twice", file: "a.toml", places: 1, text: `
[settings.kubernetes]
[settings.kubernetes] #!duplicate
`},
	{name: "a key that needs quotes", file: "a.toml", text: `
[settings.kubernetes.node-labels]
example.com/tier = "web" #!syntax
`},
	{name: "another program's TOML", file: "a.toml", text: `
[kubelet]
node-label = ["a"] #?unresolved
`},
	{name: "a call of Bottlerocket's API", file: "a.sh", text: `
apiclient set settings.kubernetes.max-pods=3 #?unresolved
`},
	{name: "a template", file: "user-data.tpl", places: 2, text: `
%{ if join ~}
[settings.kubernetes]
"cluster-name" = "${name}"
"cluster-dns-ip" = ${addresses}
%{ if small ~}
max-pods = ${most}
%{ else ~}
max-pods = -1 #!invalid-value
%{ endif ~}
[settings.kubernetes.node-labels]
"${key}" = "${value}"
a = "b ${c}" #!invalid-value
[settings.kubernetes.node-taints]
a = "${taint}" #?unresolved
b = "${value}:NoSchedule"
%{ endif ~}
`},
	{name: "a template that is no TOML yet", file: "a.toml", text: `
[settings.kubernetes]
max-pods = 1 ${more} #?unresolved
`},
	{name: "within a chart's values", places: 1, text: `
nodes:
  userData: |
    # Some modules put a header before this.
    "max-pods" = 50 #?unresolved
    [settings.kubernetes.node-labels]
    a = "b c" #!invalid-value
`},
	{name: "a file that is said to be Bottlerocket's", file: "a", format: formats.Bottlerocket, places: 1, text: `
[settings]
kubernetes = {log-level = 256} #!invalid-value
`},
	{name: "under Karpenter", places: 1, text: nodeClass("bottlerocket", `  kubelet:
    imageGCHighThresholdPercent: 50
    kubeReserved: {memory: 1Gi}
    systemReserved: {cpu: 100m}
    evictionSoft: {nodefs.available: 100%} #!invalid-value
    planted: 1 #!unknown-field
`, `[settings.kubernetes]
image-gc-low-threshold-percent = "40"
max-pods = 50 #!dropped
cluster-dns-ip = "10.0.0.10" #?unused
reserved-cpus = "0-1" #!dropped
shutdown-grace-period = "10s"
shutdown-grace-period-for-critical-pods = "20s" #!conflict
kube-reserved.memory = "2Gi" #?unused
system-reserved.cpu = "100m"
[settings.kubernetes.node-taints] #!dropped
a = [":NoSchedule"]`)},
	{name: "types that only Karpenter refuses", places: 1, text: nodeClass("bottlerocket", "", `[settings.kubernetes]
image-gc-low-threshold-percent = 40 #!dropped
cluster-dns-ip = ["10.0.0.10"] #!dropped
[settings.kubernetes.node-taints]`)},
	{name: "a template may fill a table", file: "a.toml", places: 1, text: `
[settings.kubernetes]
memory-manager-policy = "Static"
[settings.kubernetes.eviction-hard]
${more} #?unresolved
`},
	{name: "on another image of Karpenter's", places: 2, text: nodeClass("al2", "", "[settings.kubernetes] #!dropped")},
}
