// Package kubespray describes the variables of kubespray's inventories.
//
// Ansible gathers a host's variables from many files, so each map of them is judged alone, and
// what it leaves out is unseen. Labels and taints are not read: kubectl applies them, and says what is wrong.
package kubespray

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const name, version = "kubespray", "kube_version"

// Installer is kubespray.
var Installer = installer.Installer{
	Name: name,
	Kinds: []installer.Kind{{
		Is: hasVariables, Signs: signs(), HasTags: true,
		Fills: installer.Always(installer.Fills{InValues: source.Actions}), Read: read,
	}},
}

// own is what kubespray's template kubelet.env.v1beta1.j2 always gives.
var own = preset.Preset{
	Installer: name,
	Flags: preset.Rows{
		{Setting: kubelet.Config, Value: "/etc/kubernetes/kubelet-config.yaml"},
		{Setting: kubelet.Kubeconfig, Value: "/etc/kubernetes/kubelet.conf"},
	},
	Config: &preset.Config{},
}

func hasVariables(o installer.Object) bool {
	return o.Kind() == "" && slices.ContainsFunc(scopesIn(o.Root), func(n document.Node) bool { return isKubesprays(o, n) })
}

// isKubesprays reports whether a map has a variable for kubelet, and something that no other project is likely to have.
func isKubesprays(o installer.Object, scope document.Node) bool {
	isSign := func(n document.Node) bool {
		return n.Key == version || isOwnName(n.Key) || isTypicalName(n.Key) && isOfOwnGroup(o.Whole.Name)
	}
	isSetting := func(n document.Node) bool { return meantBy(n.Key) != "" }
	return slices.ContainsFunc(scope.Children, isSign) && slices.ContainsFunc(scope.Children, isSetting)
}

// groups are those of kubespray's inventories whose hosts run kubelet.
var groups = [...]string{"k8s_cluster", "kube_control_plane", "kube_node"}

// isOfOwnGroup reports whether Ansible takes a file for the variables of one of those groups.
func isOfOwnGroup(file string) bool {
	_, rest, _ := strings.Cut("/"+file, "/group_vars/")
	group, _, _ := strings.Cut(rest, "/")
	return slices.Contains(groups[:], strings.TrimSuffix(group, path.Ext(group)))
}

// scopesIn returns the maps that may hold variables: the document, or those of plays, groups and hosts.
func scopesIn(root document.Node) []document.Node {
	return appendGroups([]document.Node{root}, root)
}

func appendGroups(scopes []document.Node, groups document.Node) []document.Node {
	isGroup := func(n document.Node) bool {
		return n.Find("vars") >= 0 || n.Find("hosts") >= 0 || n.Find("children") >= 0
	}
	if !slices.ContainsFunc(groups.Children, isGroup) {
		return scopes
	}
	for group := range groups.Items(new(report.Report)) {
		scopes = append(scopes, group.Get("vars"))
		if hosts := group.Get("hosts"); hosts.Kind == document.Map {
			scopes = slices.AppendSeq(scopes, hosts.Items(new(report.Report)))
		}
		scopes = appendGroups(scopes, group.Get("children"))
	}
	return scopes
}

// read returns a place for each map of variables. Its release is its own, or else the one that all others name.
func read(o installer.Object, root document.Node) installer.Findings {
	scopes := scopesIn(root)
	var versions []string
	for _, vars := range scopes {
		if text := vars.Peek(version).Text; text != "" {
			versions = append(versions, text)
		}
	}
	shared := ""
	if versions = slices.Compact(versions); len(versions) == 1 {
		shared = versions[0]
	}

	var found installer.Findings
	for _, vars := range slices.DeleteFunc(scopes, func(n document.Node) bool { return !isKubesprays(o, n) }) {
		s := scope{Object: o, vars: vars}
		s.Site = o.Called(name).Called(o.Quoted(vars.Path)).For(cmp.Or(vars.Peek(version).Text, shared))
		found.Add(s.read())
		found.Add(checkNames(vars))
	}
	return found
}
