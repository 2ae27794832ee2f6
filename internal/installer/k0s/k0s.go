// Package k0s describes k0s, and the two tools that install it: k0sctl and k0smotron.
//
// A node's options choose a worker profile by name, and that may lie in any file. So each is judged without the other.
package k0s

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const name = "k0s"

// Installer is k0s.
var Installer = installer.Installer{
	Name: name,
	Kinds: slices.Concat(
		[]installer.Kind{clusterConfig, k0sctlKind()},
		k0smotronKinds(),
	),
	Keys: []string{profilesKey},
}

var clusterConfig = installer.Kind{
	Group: "k0s.k0sproject.io", Name: "ClusterConfig", IsShared: true, HoldsAnything: true,
	IsAnyCase: true, // to k0sctl's GetResources
	Signs:     []string{profilesKey}, Texts: []installer.TextRow{profilesIn("")}, Fills: envsubst,
}

// envsubst is what k0sctl does to each of its files, and what another tool must do to one of k0s's own.
var envsubst = installer.Always(installer.Fills{BeforeParsing: source.Template, InValues: source.BareVariables})
