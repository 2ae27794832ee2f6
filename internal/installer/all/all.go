// Package all holds the one list of installers.
package all

import (
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/awsprovider"
	"github.com/kubeletargs/kubeletargs/internal/installer/bare"
	"github.com/kubeletargs/kubeletargs/internal/installer/bottlerocket"
	"github.com/kubeletargs/kubeletargs/internal/installer/cloudinit"
	"github.com/kubeletargs/kubeletargs/internal/installer/clusterapi"
	"github.com/kubeletargs/kubeletargs/internal/installer/configz"
	"github.com/kubeletargs/kubeletargs/internal/installer/container"
	"github.com/kubeletargs/kubeletargs/internal/installer/eksbootstrap"
	"github.com/kubeletargs/kubeletargs/internal/installer/eksctl"
	"github.com/kubeletargs/kubeletargs/internal/installer/ekswindows"
	"github.com/kubeletargs/kubeletargs/internal/installer/k0s"
	"github.com/kubeletargs/kubeletargs/internal/installer/k3s"
	"github.com/kubeletargs/kubeletargs/internal/installer/k3sprovider"
	"github.com/kubeletargs/kubeletargs/internal/installer/karpenter"
	"github.com/kubeletargs/kubeletargs/internal/installer/kind"
	"github.com/kubeletargs/kubeletargs/internal/installer/kops"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubespray"
	"github.com/kubeletargs/kubeletargs/internal/installer/manifest"
	"github.com/kubeletargs/kubeletargs/internal/installer/nodeadm"
	"github.com/kubeletargs/kubeletargs/internal/installer/openshift"
	"github.com/kubeletargs/kubeletargs/internal/installer/rancher"
	"github.com/kubeletargs/kubeletargs/internal/installer/rke2provider"
	"github.com/kubeletargs/kubeletargs/internal/installer/spec"
	"github.com/kubeletargs/kubeletargs/internal/installer/talos"
	"github.com/kubeletargs/kubeletargs/internal/installer/unit"
	"github.com/kubeletargs/kubeletargs/internal/installer/winservice"
)

// Installers is every installer that is known.
var Installers = installer.List{
	bare.Installer,
	configz.Installer,
	unit.Installer,
	kubeadm.Installer,
	clusterapi.Installer,
	cloudinit.Installer,
	eksbootstrap.Installer,
	ekswindows.Installer,
	nodeadm.Installer,
	karpenter.Installer,
	eksctl.Installer,
	bottlerocket.Installer,
	awsprovider.Installer,
	k3s.Installer,
	rke2provider.Installer,
	k3sprovider.Installer,
	kind.Installer,
	talos.Installer,
	winservice.Installer,
	k0s.Installer,
	kops.Installer,
	openshift.Installer,
	kubespray.Installer,
	rancher.Installer,
	container.Installer,
	manifest.Installer,
	spec.Installer,
}
