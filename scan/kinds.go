package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A kind is one kind of object that configures kubelets.
type kind struct {
	group, name string
	spec        string // the path, with spaces between its keys, of the part that read takes
	version     string // the path of the object's Kubernetes version, if it has one
	read        reader
	isShared    bool // other projects have a kind of this name, so only the group tells
}

// A reader names the way in which a kind's settings are read.
type reader int

const (
	kubeadmSpec reader = iota
	kubeadmPhase
	kubeletConfig
	eksSpec
	nodeadmSpec
	rke2Spec
	k3sSpec
	clusterClass
	nodeConfig
	nodeClass
	kindCluster
	talosKubelet
	talosSpec
	secret
	configMap
)

const (
	bootstrap    = "bootstrap.cluster.x-k8s.io"
	controlPlane = "controlplane.cluster.x-k8s.io"
)

// kinds holds a row for each kind.
var kinds = [...]kind{
	{group: bootstrap, name: "KubeadmConfig", spec: "spec", read: kubeadmSpec},
	{group: bootstrap, name: "KubeadmConfigTemplate", spec: "spec template spec", read: kubeadmSpec},
	{
		group: controlPlane, name: "KubeadmControlPlane",
		spec: "spec kubeadmConfigSpec", version: "spec version", read: kubeadmSpec,
	},
	{
		group: controlPlane, name: "KubeadmControlPlaneTemplate",
		spec: "spec template spec kubeadmConfigSpec", read: kubeadmSpec,
	},
	{group: bootstrap, name: "EKSConfig", spec: "spec", read: eksSpec},
	{group: bootstrap, name: "EKSConfigTemplate", spec: "spec template spec", read: eksSpec},
	{group: bootstrap, name: "NodeadmConfig", spec: "spec", read: nodeadmSpec},
	{group: bootstrap, name: "NodeadmConfigTemplate", spec: "spec template spec", read: nodeadmSpec},
	{group: bootstrap, name: "RKE2Config", spec: "spec", read: rke2Spec},
	{group: bootstrap, name: "RKE2ConfigTemplate", spec: "spec template spec", read: rke2Spec},
	{group: controlPlane, name: "RKE2ControlPlane", spec: "spec", version: "spec version", read: rke2Spec},
	{group: controlPlane, name: "RKE2ControlPlaneTemplate", spec: "spec template spec", read: rke2Spec},
	{group: bootstrap, name: "KThreesConfig", spec: "spec", version: "spec version", read: k3sSpec},
	{group: bootstrap, name: "KThreesConfigTemplate", spec: "spec template spec", read: k3sSpec},
	{
		group: controlPlane, name: "KThreesControlPlane",
		spec: "spec kthreesConfigSpec", version: "spec version", read: k3sSpec,
	},
	{
		group: controlPlane, name: "KThreesControlPlaneTemplate",
		spec: "spec template spec kthreesConfigSpec", read: k3sSpec,
	},
	{group: controlPlane, name: "TalosControlPlane", version: "spec version", read: talosSpec},
	{group: "cluster.x-k8s.io", name: "ClusterClass", spec: "spec", read: clusterClass},
	{group: "node.eks.aws", name: "NodeConfig", read: nodeConfig},
	{group: "karpenter.k8s.aws", name: "EC2NodeClass", spec: "spec", read: nodeClass},
	{group: "kubeadm.k8s.io", name: "InitConfiguration", read: kubeadmPhase},
	{group: "kubeadm.k8s.io", name: "JoinConfiguration", read: kubeadmPhase},
	{group: "kubelet.config.k8s.io", name: "KubeletConfiguration", read: kubeletConfig},
	{group: "kind.x-k8s.io", name: "Cluster", read: kindCluster, isShared: true},
	{group: "v1alpha1", name: "KubeletConfig", read: talosKubelet, isShared: true}, // Talos has no group
	{group: "v1", name: "Secret", read: secret, isShared: true},                    // nor have Kubernetes's own kinds
	{group: "v1", name: "ConfigMap", read: configMap, isShared: true},
}

// rowOf returns the row for a kind. A group that is missing or misspelt still finds
// it, so that its reader can say so, unless the name is shared.
func rowOf(apiVersion, name string) (kind, bool) {
	group, _, _ := strings.Cut(apiVersion, "/")
	for _, row := range kinds {
		if row.name != name {
			continue
		}
		if row.group == group {
			return row, true
		}
		isNear := group == "" || report.IsNear(group, row.group)
		if isNear && !row.isShared {
			return row, true
		}
	}
	return kind{}, false
}

// hasRow reports whether a name, in any letter case, is that of a kind that only one project has.
func hasRow(name string) bool {
	return slices.ContainsFunc(kinds[:], func(row kind) bool { return strings.EqualFold(row.name, name) && !row.isShared })
}

// noteMisspeltKind reports an object whose kind nearly is one of its group's.
func (s *scanner) noteMisspeltKind(o object) {
	for _, row := range kinds {
		if p, isMisspelt := installer.MisspeltKind(o.Node, row.group, row.name); isMisspelt {
			s.note(p)
			return
		}
	}
}

// isOfKnownKind reports whether a document says that it is of a kind that is made to configure kubelets.
func isOfKnownKind(content string) bool {
	row, ok := rowOf(topLevel(content, "apiVersion"), kindOf(content))
	return ok && row.read != secret && row.read != configMap
}

// readObject judges one object.
func (s *scanner) readObject(o object, n neighbours) {
	kindName := o.Peek("kind").Text
	objectName := s.show(o.Peek("metadata", "name").Text)
	o.site = o.called(strings.TrimSpace(printable(s.show(kindName)) + " " + printable(objectName)))

	row, isKnown := rowOf(o.Peek("apiVersion").Text, kindName)
	if !isKnown {
		s.noteMisspeltKind(o)
		if o.Get("clusterName").Line > 0 && o.Get("nodes").Line > 0 { // talhelper's talconfig.yaml
			o.version = cmp.Or(release(o.Peek("kubernetesVersion").Text), o.version)
		}
		s.readByShape(o)
		o.unknownRoute = true
		s.readRest(o)
		return
	}
	if row.version != "" {
		o.version = cmp.Or(release(o.Peek(strings.Fields(row.version)...).Text), o.version)
	}
	spec := o.Get(strings.Fields(row.spec)...)
	switch row.read {
	case kubeadmSpec:
		s.readKubeadmSpec(o, spec)
	case kubeadmPhase:
		o.version = cmp.Or(n.kubeadmVersion, o.version)
		s.readPhases(o, configFiles{"": n.config})
	case kubeletConfig:
		o.version = cmp.Or(n.kubeadmVersion, o.version)
		if !n.hasPhase {
			s.judge(o.site, o.Line, installer.Reading{Config: o.Node})
		}
		return
	case eksSpec:
		s.readEKSSpec(o, spec)
	case nodeadmSpec:
		s.readNodeadmSpec(o, spec)
	case rke2Spec:
		s.readRKE2Spec(o, spec)
	case k3sSpec:
		s.readK3sSpec(o, spec)
	case clusterClass:
		s.readClusterClass(o, spec)
	case nodeConfig:
		s.judgeNodeConfigs(o.site, o.Line, []installer.Reading{installer.ReadNodeConfig(o.Node)})
		return
	case nodeClass:
		s.readNodeClass(o, spec)
	case kindCluster:
		s.readKindCluster(o)
	case talosKubelet:
		s.judgeTalos(o.called("Talos"), o.Node, installer.ReadTalosKubeletConfig)
		return
	case talosSpec: // whose patches readRest finds
		o.unknownRoute = true
	case secret:
		s.readSecret(o)
		return
	case configMap:
		o.unknownRoute = true
		s.readValues(o.site, take(o.Node, "binaryData"), true)
	}
	s.readRest(o)
}

// readByShape judges a document that has no kind of ours, if its keys say what it is.
func (s *scanner) readByShape(o object) {
	hasKind := o.Get("kind").Line > 0
	switch {
	case s.forced != "" && !o.isPatch:
		s.readPhases(o, nil)
	case o.Peek("machine").Kind == document.Map && !hasKind:
		s.readTalos(o)
	case strings.HasPrefix(o.Peek("apiVersion").Text, "kubeadm.k8s.io/"):
		s.readPhases(o, nil) // which finds a nodeRegistration in the wrong kind
	case hasKind:
	case o.isPatch:
		s.readPatchedSpec(o)
	case o.Peek("nodeRegistration").Kind == document.Map:
		s.readPhases(o, nil)
	case o.Peek("write_files").Kind == document.List:
		s.readFiles(o.site, o.Get("write_files"), "")
	case isK3sConfig(o.Node):
		s.judge(o.called("k3s or RKE2 config"), o.Line, installer.ReadK3sFiles(s.mask, o.Node))
		clear(o.Children)
	case isSpec(o.Node) && o.depth == 0:
		b := setting.Masked(s.mask)
		b.AddSpecFile(o.file, []byte(s.masked)) // the whole file, since a spec may have no second document
		s.judgeSpec(o.site, b.Finish())
		clear(o.Children)
	}
}

var specKeys = [...]string{"labels", "taints", "sysctls", "flags"}

// isSpec reports whether a document is evidently a spec of package flags.
func isSpec(n document.Node) bool {
	isOtherKey := func(field document.Node) bool {
		return !slices.Contains(specKeys[:], field.Key)
	}
	isFlag := func(field document.Node) bool {
		return kubelet.ByFlag(strings.TrimLeft(field.Key, "-")) != kubelet.None
	}
	return !slices.ContainsFunc(n.Children, isOtherKey) && slices.ContainsFunc(n.Peek("flags").Children, isFlag)
}

// printable returns a name as a message shows it: short, and with no control characters.
func printable(name string) string {
	quoted := report.Quote(name)
	return quoted[1 : len(quoted)-1]
}
