package scan

import (
	"cmp"

	"github.com/kubeletargs/kubeletargs/internal/installer"
)

// readTalos judges the kubelet of a Talos machine config, or of a patch for one.
func (s *scanner) readTalos(o object) {
	options := take(o.Node, "machine", "kubelet")
	if options.Line == 0 {
		return
	}
	o.version = cmp.Or(imageRelease(options.Get("image").Text), o.version)
	s.dropUnknown(&options, o.site)
	s.judge(o.called("Talos machine config"), options.Line, installer.ReadTalos(options))
}

// readTalosKubeletConfig judges the document that holds a Talos node's kubelet on its own.
func (s *scanner) readTalosKubeletConfig(o object) {
	o.version = cmp.Or(imageRelease(o.Get("image").Text), o.version)
	s.dropUnknown(&o.Node, o.site)
	s.judge(o.called("Talos"), o.Line, installer.ReadTalosKubeletConfig(o.Node))
}
