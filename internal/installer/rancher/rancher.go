// Package rancher describes Rancher's provisioning Cluster, of which its planner's addConfigFile
// makes a config file of k3s or RKE2 for each machine.
package rancher

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/k3s"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const (
	group   = "provisioning.cattle.io"
	version = "spec kubernetesVersion"
)

// Installer is Rancher.
var Installer = installer.Installer{
	Name: "Rancher",
	Kinds: []installer.Kind{{
		Group: group, Name: "Cluster", IsShared: true, HoldsAnything: true, Signs: []string{group},
		At: "spec rkeConfig", Release: version, Read: readConfigs,
		Texts: []installer.TextRow{{Path: "machinePools", Read: readPools}},
		// Rancher fills in no placeholder, so Fleet, Flux or another tool must.
		Fills: installer.Always(installer.Fills{BeforeParsing: source.Template}),
	}},
}

// pool is an item of machinePools. The planner's addLabels and addTaints make node-label and node-taint of it.
var pool = installer.Kind{Rows: []installer.Row{
	{Path: "labels", Shape: installer.LabelMap},
	{Path: "taints", Shape: poolTaints},
}}

func readPools(o installer.Object, pools document.Node) (found installer.Findings) {
	for _, item := range source.Items(pools) {
		if installer.Has(item, "labels") || installer.Has(item, "taints") {
			one := o
			one.Root, one.Site = item, o.Called(o.Quoted(item.Peek("name").Text))
			found.Add(pool.ReadObject(one))
		}
	}
	return found
}

func poolTaints(_ installer.Object, n document.Node) installer.Reading {
	var r report.Report
	if !n.Is(&r, document.List) || len(n.Children) == 0 {
		return installer.Reading{Problems: r.Problems()}
	}
	taints := &installer.Taints{At: n.Source}
	for item := range n.Items(&r) {
		// Rancher passes over a taint that has no key.
		if taint, ok := item.AsTaint(&r); ok && taint.Key != "" {
			taints.List = append(taints.List, installer.Taint{Item: taint, At: item.Source})
		}
	}
	return installer.Reading{Taints: taints, Problems: r.Problems()}
}

// readConfigs mirrors addUserConfig, in which each key of a later config replaces that of an earlier one.
// The configs for all machines make one place. One that selects machines is a place of its own.
func readConfigs(o installer.Object, rkeConfig document.Node) installer.Findings {
	var found installer.Findings
	var r report.Report
	var forAll []document.Node
	isReplaced := map[string]bool{}
	remaining := func(config document.Node) (fields []document.Node) {
		if !config.Is(&r, document.Map, document.Null) {
			return nil
		}
		found.Used = append(found.Used, config)
		for field := range config.Fields(&r) {
			switch {
			case !isReplaced[field.Key]:
				fields = append(fields, field)
			case field.Key == k3s.Args && !isEmpty(field):
				const cause = "a later config for all machines replaces this value; Rancher does not merge the two"
				r.Add(kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: field.Source, Cause: cause})
			}
		}
		return fields
	}

	for _, item := range slices.Backward(source.Items(rkeConfig.Get("machineSelectorConfig"))) {
		fields := remaining(item.Get("config"))
		if isSelective(item.Peek("machineLabelSelector")) {
			found.Places = append(found.Places, placeOf(o, "selected machines", item, fields))
			continue
		}
		forAll = append(forAll, fields...)
		for _, field := range fields {
			isReplaced[field.Key] = true
		}
	}
	forAll = append(forAll, remaining(rkeConfig.Get("machineGlobalConfig"))...)
	if forAll != nil || !o.IsPatch {
		found.Places = append(found.Places, placeOf(o, "", rkeConfig, forAll))
	}
	slices.Reverse(found.Places)
	found.Problems = r.Problems()
	return found
}

// isSelective reports whether a label selector may leave a machine out.
func isSelective(selector document.Node) bool {
	return selector.Open || slices.ContainsFunc(selector.Children, func(n document.Node) bool { return !isEmpty(n) })
}

// isEmpty reports whether the planner's PruneEmpty removes a field.
func isEmpty(field document.Node) bool { return field.Text == "" && len(field.Children) == 0 }

// placeOf returns the place of the config file that Rancher makes of some fields.
func placeOf(o installer.Object, name string, at document.Node, fields []document.Node) installer.Place {
	var r report.Report
	file := document.Node{Kind: document.Map, Source: o.LineOf(at)}
	for _, field := range fields {
		switch {
		case field.Kind == document.Null || isEmpty(field):
		case field.Key == k3s.Labels || field.Key == k3s.Taints:
			const cause = "Rancher overwrites this key; give labels and taints to a machine pool, " +
				"or to the command that registers a node"
			r.Add(installer.Ignored(field.Source, cause))
		default:
			file.Children = append(file.Children, field)
		}
	}
	reading := productOf(o).ReadGenerated(o, file)
	reading.Preset.Complete = false // a machine also has its pool, other configs and machineSelectorFiles
	reading.Problems = slices.Concat(r.Problems(), reading.Problems, discardedLabels(reading))
	return installer.Place{Site: o.Called(name), At: file.Source, Reading: reading, IsEmpty: fields == nil}
}

// discardedLabels reports an entry of kubelet-arg that replaces node-label, which addLabels always fills.
// The reading has no other source of labels.
func discardedLabels(reading installer.Reading) kubeletargs.Problems {
	if reading.Marks[installer.LabelsFlag]&(setting.Appended|setting.Prepended) != 0 {
		return nil
	}
	for _, word := range reading.Words {
		if name, _, _ := installer.CutArgument(word.Text); name == installer.LabelsFlag {
			p := installer.Ignored(word.Source, "this entry discards the labels of the machine's pool and "+
				"Rancher's own; write node-labels+= to add to them")
			p.Flag, p.Warning = name, true
			return kubeletargs.Problems{p}
		}
	}
	return nil
}

// productOf returns the product that the version names, as in v1.34.3+rke2r1, or none.
func productOf(o installer.Object) (none k3s.Product) {
	for _, p := range [...]k3s.Product{k3s.K3s, k3s.RKE2} {
		if strings.Contains(installer.At(o.Root, version).Text, string(p)) {
			return p
		}
	}
	return none
}
