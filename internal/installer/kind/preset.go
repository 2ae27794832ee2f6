package kind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file holds what kind sets itself, from the templates of its kubeadm.Config. A patch may delete any of that, so
// the rows are first made into documents, and count afterwards as far as their values are still there.

const registrationKey, argsKey = "nodeRegistration", "kubeletExtraArgs"

// ownArguments are its extra arguments, in their order. The node's labels come after them.
var ownArguments = preset.Rows{
	{Setting: kubelet.NodeIP, State: preset.Unknown},
	{Setting: kubelet.ProviderID, State: preset.Unknown},
}

// socket is its criSocket, which kubeadm puts over the field. Another path to the same socket loses nothing.
var socket = preset.Row{
	Setting: kubelet.ContainerRuntimeEndpoint, Value: "unix:///run/containerd/containerd.sock",
	Rule: preset.Overwrites, Mild: true, Advice: "give the socket as the nodeRegistration's criSocket",
}

// imageFlags are in /etc/default/kubelet of its image, and so follow all others.
var imageFlags = preset.Rows{
	{Setting: kubelet.RuntimeCgroups, Value: "/system.slice/containerd.service", Rule: preset.Overwrites},
}

var fields = preset.Rows{
	{Setting: kubelet.CgroupDriver, Value: "systemd"},
	{Setting: kubelet.CgroupRoot, Value: "/kubelet"},
	{Setting: kubelet.FailSwapOn, Value: "false"},
	{Setting: kubelet.ImageGCHighThreshold, Value: "100"},
}

var fieldsForIPv6 = preset.Rows{
	{Setting: kubelet.Address, Value: "::"},
	{Setting: kubelet.HealthzBindAddress, Value: "::"},
}

// signalsOff are the hard eviction thresholds that it sets to 0%.
var signalsOff = []string{"imagefs.available", "nodefs.available", "nodefs.inodesFree"}

func isIPv6(cluster document.Node) bool { return cluster.Peek("networking", "ipFamily").Text == "ipv6" }

func fieldsOf(cluster document.Node) preset.Rows {
	if isIPv6(cluster) {
		return slices.Concat(fields, fieldsForIPv6)
	}
	return fields
}

// own returns a value of kind's own, which is never read.
func own(key string) document.Node { return document.String("").Named(key) }

func isOwn(n document.Node) bool { return n.Kind != document.Null && n.Line == 0 }

// ownFields returns the KubeletConfiguration that kind writes for a cluster, which has the cluster's gates.
func ownFields(cluster document.Node) document.Node {
	thresholds := document.Object().Named(kubelet.EvictionHard.FieldPath())
	for _, signal := range signalsOff {
		thresholds.Children = append(thresholds.Children, own(signal))
	}
	root := document.Object(thresholds)
	for _, row := range fieldsOf(cluster) {
		root.Children = append(root.Children, own(row.Setting.FieldPath()))
	}
	if gates := cluster.Peek("featureGates"); len(gates.Children) > 0 || gates.Open {
		root.Children = append(root.Children, gates)
	}
	return root
}

// ownCluster returns the ClusterConfiguration that kind writes, of whose subnet kubeadm makes kubelet's name server.
func ownCluster(cluster document.Node) document.Node {
	subnet := "10.96.0.0/16"
	if isIPv6(cluster) {
		subnet = "fd00:10:96::/112"
	}
	path := []string{"networking", "serviceSubnet"}
	return document.Object().With(path, document.String(cmp.Or(cluster.Peek(path...).Text, subnet)))
}

// ownRegistration returns the InitConfiguration or JoinConfiguration that kind writes in a version.
func ownRegistration(apiVersion string) document.Node {
	arguments := document.Object().Named(argsKey)
	for _, row := range ownArguments {
		arguments.Children = append(arguments.Children, own(row.Setting.FlagName()))
	}
	arguments.Children = append(arguments.Children, own(installer.LabelsFlag))
	if apiVersion == listVersion {
		arguments.Kind = document.List
		for i, entry := range arguments.Children {
			arguments.Children[i] = listedArgument(entry)
		}
	}
	return document.Object(document.Object(own("criSocket"), arguments).Named(registrationKey))
}

// argumentsNamed returns the values that a phase has for an extra argument.
func argumentsNamed(phase document.Node, name string) (values []document.Node) {
	for _, argument := range phase.Peek(registrationKey, argsKey).Children {
		switch {
		case argument.Key == name:
			values = append(values, argument)
		case argument.Peek("name").Text == name:
			values = append(values, argument.Peek("value"))
		}
	}
	return values
}

// withoutOwn returns what the user has put into a document.
// An argument keeps its name if only its value is the user's.
func withoutOwn(root document.Node) document.Node {
	return source.Without(root, func(_, n document.Node) bool {
		hasOnlyOwn := len(n.Children) > 0 && !slices.ContainsFunc(n.Children, isUsers)
		return isOwn(n) && n.Key != "name" || hasOnlyOwn
	})
}

func isUsers(n document.Node) bool { return !isOwn(n) }

// presetOf returns what is left of kind's own settings in a node's two documents.
func presetOf(cluster, phase, config document.Node) preset.Preset {
	p := preset.Preset{Installer: name, Flags: slices.Clone(imageFlags), Config: &preset.Config{}}
	for _, row := range ownArguments {
		if slices.ContainsFunc(argumentsNamed(phase, row.Setting.FlagName()), isOwn) {
			p.Flags = append(p.Flags, row)
		}
	}
	for _, row := range fieldsOf(cluster) {
		if isOwn(config.Peek(row.Setting.FieldPath())) {
			p.Config.Fields = append(p.Config.Fields, row)
		}
	}
	if isOwn(phase.Peek(registrationKey, "criSocket")) {
		p.Config.Fields = append(p.Config.Fields, socket)
	}
	var thresholds []string
	for _, signal := range signalsOff {
		if isOwn(config.Peek(kubelet.EvictionHard.FieldPath()).Peek(signal)) {
			thresholds = append(thresholds, signal+"<0%")
		}
	}
	if thresholds != nil {
		row := preset.Row{Setting: kubelet.EvictionHard, Value: strings.Join(thresholds, ","), Rule: preset.MergesUnder}
		p.Config.Fields = append(p.Config.Fields, row)
	}
	return p
}
