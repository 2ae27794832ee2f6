package installer

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// The installers whose input may hold config fields.
const (
	Kubeadm = "kubeadm"
	Nodeadm = "nodeadm"
	Talos   = check.Talos
)

// files returns the config files that the installer makes of the reading.
func (r Reading) files(mask *hole.Mask) configfile.Files {
	var files configfile.Files
	forNodeadm := r.Installer == Nodeadm
	if forNodeadm {
		files = NodeadmFiles()
	}
	if r.Config.Kind == document.Null || forNodeadm && len(r.Config.Children) == 0 {
		return files
	}
	file := configfile.Embedded(r.Config)
	file.Mask, file.Installer = mask, r.Installer
	if forNodeadm {
		files.HasDir, files.DropIns, files.Partial = true, []configfile.File{file}, false
		return files
	}
	return configfile.Files{Main: &file, Partial: r.Config.Find("apiVersion") < 0, KeepsTaints: r.givesNoTaintsFlag()}
}

// givesNoTaintsFlag reports whether kubeadm's taints do not become a flag. Its buildKubeletArgsCommon
// makes one only on a worker, and only of a list that has some.
func (r Reading) givesNoTaintsFlag() bool {
	isTaints := func(w kubeletargs.Word) bool {
		name, _, _ := cutArgument(w.Text)
		return setting.PlainName(name) == taintsFlag
	}
	return r.Taints != nil && (r.ControlPlane || len(r.Taints.List) == 0) && !slices.ContainsFunc(r.Words, isTaints)
}

// NodeadmFiles returns what nodeadm's generateKubeletConfig writes on every node, as far as any
// rule asks for it. They are partial, since a NodeConfig that was not shown may add a drop-in.
func NodeadmFiles() configfile.Files {
	main := configfile.Embedded(document.Object(
		document.String("systemd").Named("cgroupDriver"),
		document.String("/").Named("cgroupRoot"),
		document.Object(
			document.String("100Mi").Named("memory.available"),
			document.String("10%").Named("nodefs.available"),
			document.String("5%").Named("nodefs.inodesFree"),
		).Named("evictionHard"),
		document.String("/runtime").Named("kubeReservedCgroup"),
		document.Literal("false").Named("serializeImagePulls"),
		document.Literal("true").Named("serverTLSBootstrap"),
		document.String("/system").Named("systemReservedCgroup"),
	))
	main.Own, main.Installer = true, Nodeadm
	return configfile.Files{Main: &main, Partial: true, Unknown: []kubelet.Setting{kubelet.KubeReserved}}
}
