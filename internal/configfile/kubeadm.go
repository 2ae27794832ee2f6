package configfile

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// Kubeadm is the [File.Installer] of a KubeletConfiguration in kubeadm's own config file.
const Kubeadm = "kubeadm"

// passThroughKubeadm changes the main file's fields into those that kubeadm writes to the node. It does not
// copy the document: it decodes it, applies kubeletConfig.Default, and marshals upstream's type.
func (c *Config) passThroughKubeadm(d *decoder) {
	lose := func(v *Value, cause string) {
		if c.in.Flag == nil || c.in.Flag(v.Setting).Kind == document.Null { // or else the flag decides
			d.ignored(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: v.Source,
				Field: v.Setting.FieldPath(), Cause: cause})
		}
		v.Node = document.Node{}
	}
	known := func(s kubelet.Setting) *Value {
		if v := c.Lookup(s); v != nil && !v.Open && !v.Invalid && v.Kind != document.Null {
			return v
		}
		return nil
	}

	// Every list and map is tagged omitempty, and these two have a default that is not empty.
	if v := known(kubelet.EnforceNodeAllocatable); v != nil && len(v.Children) == 0 {
		lose(v, "kubeadm leaves an empty list out of the node's file, so kubelet would enforce [pods]; write [none]")
	}
	v := known(kubelet.EvictionHard)
	if v != nil && len(v.Children) == 0 && c.Node(kubelet.MergeDefaultEvictionSettings).Text != "true" {
		lose(v, "kubeadm leaves an empty map out of the node's file, so the default thresholds would apply; "+
			`give a threshold of "0%"`)
	}
	if v := known(kubelet.RotateCertificates); v != nil && v.Text == "false" {
		lose(v, "kubeadm always sets this field to true; give --rotate-certificates=false, or use a patch")
	}

	// It has more defaults, which are kubelet's own or come from its ClusterConfiguration.
	fill := func(s kubelet.Setting, n document.Node) {
		if v := c.Lookup(s); v == nil || !v.Open && !v.Invalid && v.Text == "" {
			c.setDefault(s, n)
		}
	}
	fill(kubelet.CgroupDriver, document.String("systemd"))
	fill(kubelet.PodManifestPath, document.String("/etc/kubernetes/manifests"))
	fill(kubelet.RotateCertificates, document.Literal("true"))
}
