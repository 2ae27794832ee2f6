package scan_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/scan"
)

var terraformCases = []scanCase{
	{name: "objects within calls and conditions", file: "a.tf", places: 3, text: `
resource "talos_machine_configuration_apply" "a" {
  config_patches = concat([
    yamlencode({
      machine = {
        kubelet = {
          extraArgs = {
            max-pods    = var.pods
            "node-ip"   = "10.0.0.${count.index}"
            "planted"   = provider::example::name(1) #!unknown-flag
          }
          extraConfig = {
            maxPods      = "5" #!invalid-value
            podPidsLimit = -1
            failSwapOn   = (false)
            podCIDR      = null
          }
        }
      }
    })], var.a ? [
    jsonencode([{ op = "add", path = "/machine/kubelet/extraArgs", value = { v = "x" } }]) #!invalid-value
  ] : [for a in var.b : { kubelet-arg = ["planted=${a}"] }]) #!unknown-flag
}
`},
	{name: "a piece may lack what another has", file: "a.tf", places: 4, text: `
locals {
  a = { machine = { kubelet = { extraConfig = { imageGCLowThresholdPercent = 9, imageGCHighThresholdPercent = 5 } } } } #?conflict
}
module "a" {
  b = merge({ kubelet-arg = ["image-gc-low-threshold=9", "image-gc-high-threshold=5"] }, var.more) #?conflict
  c = [{ kubelet-arg = ["image-gc-low-threshold=9", "image-gc-high-threshold=5"] }, var.more] #?conflict
  d = [{ kubelet-arg = ["image-gc-low-threshold=9", "image-gc-high-threshold=5"] }] #!conflict
}
`},
	{name: "the start of a longer text", file: "a.tf", places: 1, text: `
locals {
  a = "#!/bin/sh\n/etc/eks/bootstrap.sh c --kubelet-extra-args --max-pods="
}
`},
	{name: "a resource's argument takes the type that is due", file: "a.tf", places: 2, text: `
resource "kubernetes_manifest" "a" {
  manifest = { apiVersion = "karpenter.k8s.aws/v1", kind = "EC2NodeClass", spec = { kubelet = { kubeReserved = { cpu = 1 } } } }
  text = yamlencode({ machine = { kubelet = { extraConfig = { kubeReserved = { cpu = 1 } } } } }) #!invalid-value
}
`},
	{name: "a here-document keeps its lines", file: "a.tf", places: 1, text: `
locals {
  content = <<-EOT
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      kubelet:
        flags:
        - --node-labels=${join(",", [for k, v in {
  a = "}" } : "${k}=${v}"])}
        %{~ if var.few ~}
        - --max-pods=x #!invalid-value
        %{~ else ~}
        - --max-pods=$${LATER}
        %{~ endif ~}
        - --planted=x #!unknown-flag
  EOT
}
`},
	{name: "a module may add what a literal lacks", file: "a.tf", places: 1, text: `
part = {
  apiVersion = "node.eks.aws/v1alpha1"
  kind       = "NodeConfig"
  spec       = { kubelet = { flags = ["--eviction-soft=memory.available<1Gi"] } } #?conflict
}
`},
	{name: "a fault beside a flag with no known name", file: "a.tf", places: 1, text: `
part = {
  apiVersion = "node.eks.aws/v1alpha1"
  kind       = "NodeConfig"
  spec       = { kubelet = { flags = ["--${var.a}='"] } } #!dropped
}
`},
	{name: "a script in a call", file: "a.tfvars", places: 1, text: `
user_data = base64encode(<<EOF
#!/bin/bash
/etc/eks/bootstrap.sh ${var.name} --kubelet-extra-args '--max-pods=$${later} --v=x' #!invalid-value
EOF
)
`},
	{name: "what a function may change is only named", file: "a.tf", text: `
a = format("kubelet --max-pods=%d", var.a) #?unresolved
b = join("", ["kubelet --max-pods=", var.a])
c = object({ kubelet-arg = list(string) })
tags = { node-taint = "true" }
`},
	{name: "an unknown list of labels", file: "a.tf", places: 1, text: `
a = { kubelet-arg = ["v=2"], node-label = concat(["a=b"], var.a) } #?unresolved
`},
	{name: "a string with escapes", file: "a.hcl", places: 1, text: `
patch = "machine:\n  kubelet:\n    extraArgs: {\"planted\": ${var.a}}" #!unknown-flag
`},
	{name: "a text in an unknown value of a known object", file: "a.tf", places: 2, text: `
manifest = {
  apiVersion = "karpenter.k8s.aws/v1"
  kind       = "EC2NodeClass"
  spec = {
    kubelet = { (var.key) = 1 } #?unresolved
    role = trimspace("kubelet --planted=x --v=2") #!unknown-flag
  }
}
`},
	{name: "a provider's own block is only named", file: "a.tf", text: `
variable "a" {
  description = "As in --kubelet-extra-args=--node-labels=a=b"
  default     = { labels = { a = " b" }, taints = [], flags = { v = "x" } }
}
resource "google_container_node_pool" "a" {
  kubelet_config { #?unresolved
    cpu_manager_policy = "static"
  }
}
`},
	{name: "a file that cannot be parsed is only named", file: "a.tf", text: `
a = { kubelet-arg = ["v=x"] #?unresolved
`},
}

func TestDeepTerraformIsRefused(t *testing.T) {
	for _, piece := range []string{"(", "[", "{a=", "!", "a?b:", "1+", "a[b]", "a[*].", `"${`, "f(a, "} {
		text := "kubelet = " + strings.Repeat(piece, 10_000)
		if err := scan.CheckText("a.tf", []byte(text), scan.Options{}).Err(); !errors.Is(err, kubeletargs.Limit) {
			t.Errorf("%s: got %v", piece, err)
		}
	}
}

func TestTerraformCostsInProportion(t *testing.T) {
	for _, shape := range [][3]string{
		{"", "a { b = { kubelet-arg = [\"v=${c}\"] } }\n", ""},
		{"a = <<-EOT\n", "  kubelet --v=${a}\n", "EOT\n"},
		{"kubelet = [", "a[0], ", "]"},
	} {
		cost := func(times int) uint64 {
			text := []byte(shape[0] + strings.Repeat(shape[1], times) + shape[2])
			return testcases.Allocated(func() {
				if err := scan.CheckText("a.tf", text, scan.Options{}).Err(); errors.Is(err, kubeletargs.Limit) {
					t.Errorf("%q: %v", shape, err)
				}
			})
		}
		if small, large := cost(200), cost(2000); large > 20*small {
			t.Errorf("%q: ten times the input takes %d bytes, not about ten times %d", shape, large, small)
		}
	}
}
