// Package kubespray describes the variables of kubespray's inventories.
//
// Ansible gathers a host's variables from many files, so each map of them is judged alone, and
// what it leaves out is unseen. Labels and taints are not read: kubectl applies them, and says what is wrong.
package kubespray

import (
	"cmp"
	"maps"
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
		Is: hasVariables, Signs: append(slices.DeleteFunc(slices.Sorted(maps.Keys(isRead)), isCommon), version),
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

// isRead holds the name of each variable that is read.
var isRead = func() map[string]bool {
	names := map[string]bool{}
	for _, name := range []string{extraFields, customFlags, enforced, gates, sharedGates, unusedFolder} {
		names[name] = true
	}
	for _, v := range flagVariables {
		names[v.name] = true
	}
	for _, v := range variables {
		names[v.name] = true
	}
	return names
}()

// isCommon reports whether a variable's name says nothing of Kubernetes, so that any role may have it.
func isCommon(name string) bool { return !strings.HasPrefix(name, "kube") }

func hasVariables(o installer.Object) bool {
	return o.Kind() == "" && slices.ContainsFunc(scopesIn(o.Root), isKubesprays)
}

// isKubesprays reports whether a map has a variable that is read, and one that no other project is likely to have.
func isKubesprays(scope document.Node) bool {
	isOwn := func(n document.Node) bool { return n.Key == version || isRead[n.Key] && !isCommon(n.Key) }
	isSetting := func(n document.Node) bool { return isRead[n.Key] }
	return slices.ContainsFunc(scope.Children, isSetting) && slices.ContainsFunc(scope.Children, isOwn)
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
	for _, vars := range slices.DeleteFunc(scopes, func(n document.Node) bool { return !isKubesprays(n) }) {
		s := scope{Object: o, vars: vars}
		s.Site = o.Called(name).Called(o.Quoted(vars.Path)).For(cmp.Or(vars.Peek(version).Text, shared))
		found.Add(s.read())
	}
	return found
}
