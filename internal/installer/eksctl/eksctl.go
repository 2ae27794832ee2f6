// Package eksctl describes eksctl's ClusterConfig, as of eksctl 0.231. Eksctl starts no kubelet: for
// each group of nodes it writes user data for the installer that the group's family of images has.
package eksctl

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/bottlerocket"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const (
	name        = "eksctl"
	extraConfig = "kubeletExtraConfig"
	override    = "overrideBootstrapCommand"
)

// Installer is eksctl.
var Installer = installer.Installer{
	Name: name,
	Kinds: []installer.Kind{{
		Group: "eksctl.io", Name: "ClusterConfig", IsShared: true, Signs: []string{"eksctl.io"},
		Release: "metadata version", Read: read,
		// Eksctl fills in no placeholder, so envsubst or another tool must, whatever the file's name.
		Fills: installer.Always(installer.Fills{BeforeParsing: source.Template, InValues: source.BareVariables}),
	}},
	Keys: []string{extraConfig},
}

// A group is an item of nodeGroups or managedNodeGroups, which is the object's root.
type group struct {
	installer.Object
	family    family
	isManaged bool // EKS then passes its labels and taints on, and adds user data of its own
}

func read(o installer.Object, root document.Node) installer.Findings {
	var found installer.Findings
	for _, key := range [...]string{"nodeGroups", "managedNodeGroups"} {
		for _, item := range source.Items(root.Get(key)) {
			g := group{Object: o, family: familyOf(item), isManaged: key != "nodeGroups"}
			g.Root, g.Site = item, o.Called(o.Quoted(item.Peek("name").Text))
			g.Windows = g.Windows || g.family == windows
			found.Add(g.read())
		}
	}
	// Eksctl gives nodeadm a NodeConfig of its own beside the user's.
	found.Join = func(within installer.Place) (installer.Place, bool) {
		within.Reading.Preset.Complete = false
		return within, false
	}
	return found
}

func (g group) read() installer.Findings {
	kind := installer.Kind{
		Preset: g.preset(),
		Rows: []installer.Row{
			{Path: "labels", Shape: installer.LabelMap},
			{Path: "taints", Shape: g.taints},
			{Path: "maxPodsPerNode", Shape: maxPods},
		},
		Texts: []installer.TextRow{
			{Path: "preBootstrapCommands", Read: installer.Commands},
			{Path: override, Read: installer.UserData},
		},
	}
	if !g.isManaged {
		kind.Rows = append(kind.Rows, installer.Row{Path: "clusterDNS", Shape: g.clusterDNS})
	}
	if !g.isManaged && g.family != windows && g.family != rocket { // as in ValidateNodeGroup
		kind.Rows = append(kind.Rows, installer.Row{Path: extraConfig, Shape: installer.Fields})
	}
	g.Root = inCaseOf(kind.Rows, g.Root)
	found := kind.ReadObject(g.Object)
	for i := 0; i < len(found.Texts) && g.family == windows; i++ {
		found.Texts[i].Language = source.PowerShell
	}
	if len(found.Places) == 0 { // as in a patch that says nothing of kubelet
		return found
	}

	place := &found.Places[0]
	place.Reading.Problems = append(place.Reading.Problems, g.leftToOverride()...)
	if settings := installer.At(g.Root, "bottlerocket settings kubernetes"); settings.Kind != document.Null {
		place.Reading.Add(g.bottlerocketSettings(settings))
		place.IsEmpty = false
		found.Used = append(found.Used, settings)
	}
	return found
}

// inCaseOf returns a group with each key spelt as its row has it. Eksctl uses encoding/json, which takes any letter case.
func inCaseOf(rows []installer.Row, group document.Node) document.Node {
	group.Children = slices.Clone(group.Children)
	for i, field := range group.Children {
		for _, row := range rows {
			if strings.EqualFold(field.Key, row.Path) {
				group.Children[i] = field.Named(row.Path)
			}
		}
	}
	return group
}

// bottlerocketSettings mirrors ManagedBottlerocket.setDerivedSettings. Eksctl
// refuses at once the other settings that overlap with a group's own fields.
func (g group) bottlerocketSettings(settings document.Node) installer.Reading {
	own, limit := settings.Get("max-pods"), g.Root.Peek("maxPodsPerNode")
	if !g.isManaged || own.Kind == document.Null || limit.Text == "" || limit.Text == "0" {
		return bottlerocket.Settings(g.Object, settings)
	}
	isOwn := func(n document.Node) bool { return n.Key == own.Key }
	settings.Children = slices.DeleteFunc(slices.Clone(settings.Children), isOwn)
	reading := bottlerocket.Settings(g.Object, settings)
	if own.Text != limit.Text && !limit.Open {
		const cause = "eksctl overwrites this with maxPodsPerNode"
		reading.Problems = append(reading.Problems, installer.Ignored(own.Source, cause))
	}
	return reading
}

// clusterDNS is the shape of a string that NewBootstrapper hands to the family's installer, unchecked.
func (g group) clusterDNS(o installer.Object, n document.Node) installer.Reading {
	switch {
	case n.Kind == document.Scalar && n.Text == "":
		return installer.Reading{}
	case g.family == rocket:
		reading := bottlerocket.Settings(o, document.Object(n.Named("cluster-dns-ip")))
		return reading.Relocated(func(kubeletargs.Source) kubeletargs.Source { return n.Source })
	case g.family == amazonLinux2023 && strings.Contains(n.Text, ","): // as in createMinimalNodeConfig
		const cause = "eksctl gives kubelet all of this as one address, which kubelet skips; give only one"
		return installer.Reading{Problems: kubeletargs.Problems{installer.Ignored(n.Source, cause)}}
	}
	return installer.Derived("cluster-dns")(o, n)
}

// maxPods is the shape of a number for which zero means none.
func maxPods(_ installer.Object, n document.Node) installer.Reading {
	var r report.Report
	if !n.Is(&r, document.Scalar) || n.Text == "0" {
		return installer.Reading{Problems: r.Problems()}
	}
	return installer.Reading{Words: []kubeletargs.Word{installer.Argument("max-pods", n.Text, n.Source)}}
}

// taints mirrors taintsWrapper, which takes a list of objects, or a map of keys to "value:Effect".
func (g group) taints(_ installer.Object, n document.Node) installer.Reading {
	var r report.Report
	if !n.Is(&r, document.List, document.Map) || len(n.Children) == 0 {
		return installer.Reading{Problems: r.Problems()}
	}
	var taints []installer.Taint
	for item := range n.Items(&r) {
		switch {
		case n.Kind == document.List:
			if taint, ok := item.AsTaint(&r); ok {
				taints = append(taints, installer.Taint{Item: taint, At: item.Source})
			}
		case item.Is(&r, document.Scalar):
			taints = append(taints, installer.Taint{Item: list.KeyedTaint(item.Key, item.Text), At: item.Source})
		}
	}
	if g.family == rocket && !g.isManaged {
		taints = lastOfEachKey(taints, &r)
	}
	return installer.Reading{Taints: &installer.Taints{List: taints, At: n.Source}, Problems: r.Problems()}
}

// lastOfEachKey mirrors taintsToMap.
func lastOfEachKey(taints []installer.Taint, r *report.Report) []installer.Taint {
	last := map[string]installer.Taint{}
	for _, taint := range taints {
		last[taint.Key] = taint
	}
	return slices.DeleteFunc(taints, func(taint installer.Taint) bool {
		isLost := last[taint.Key].Item != taint.Item
		if isLost {
			r.Add(installer.Ignored(taint.At, "for Bottlerocket, eksctl keeps only the last taint of each key"))
		}
		return isLost
	})
}

// handOvers are the fields that eksctl's own script passes on, each with the
// words by which another script would, the first of which is the simplest.
var handOvers = [...]struct {
	key   string
	words []string
}{
	{"labels", []string{"NODE_LABELS", "KUBELET_EXTRA_ARGS", installer.LabelsFlag}},
	{"taints", []string{"NODE_TAINTS", "KUBELET_EXTRA_ARGS", installer.TaintsFlag}},
	{extraConfig, []string{"KUBELET_EXTRA_CONFIG", "kubelet-extra.json"}},
}

// leftToOverride mirrors linuxConfig, which runs the user's command in place of eksctl's script.
// It only warns, since the command may call a script that we were not shown.
func (g group) leftToOverride() (warnings kubeletargs.Problems) {
	command := g.Root.Peek(override)
	if g.isManaged || g.family != amazonLinux2 && g.family != ubuntu || command.Text == "" || command.Open {
		return nil
	}
	says := func(word string) bool { return strings.Contains(g.Text.Show(command.Text), word) }
	for _, h := range handOvers {
		if field := g.Root.Get(h.key); len(field.Children) > 0 && !slices.ContainsFunc(h.words, says) {
			cause := override + " replaces the script that gives kubelet these, and does not use $" + h.words[0] +
				" from eksctl's bootstrap.helper.sh"
			p := kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: field.Source, Cause: cause}
			warnings = append(warnings, p)
		}
	}
	return warnings
}
