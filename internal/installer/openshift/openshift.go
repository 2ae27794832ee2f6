// Package openshift describes the KubeletConfig of OpenShift's machine-config-operator, from OpenShift 4.16 on.
package openshift

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const name = "OpenShift"

// Installer is OpenShift.
var Installer = installer.Installer{
	Name: name,
	Kinds: []installer.Kind{{
		Group: "machineconfiguration.openshift.io", Name: "KubeletConfig", IsShared: true,
		// The operator fills in no placeholder, so a Template, a policy or Ansible must.
		Fills: installer.Always(installer.Fills{BeforeParsing: source.Template}),
		At:    "spec", Rows: []installer.Row{{Path: "kubeletConfig", Shape: fields}},
		Preset: own, Finish: reportPruned,
	}},
}

// own is what the operator's template kubelet.yaml has in every release and pool. The rest is unseen.
// Its generateKubeletIgnFiles merges the user's fields over those, but for the ones that Go takes for empty.
var own = preset.Preset{
	Installer: name,
	Flags: preset.Rows{
		{Setting: kubelet.Config, Value: "/etc/kubernetes/kubelet.conf"},
		{Setting: kubelet.Kubeconfig, Value: "/var/lib/kubelet/kubeconfig"},
	},
	Config: &preset.Config{
		Fields: preset.Rows{
			{Setting: kubelet.FeatureGates, State: preset.Unknown}, // those of the cluster's FeatureGate
			{Setting: kubelet.ContainerLogMaxSize, Value: "50Mi"},
			{Setting: kubelet.MaxPods, Value: "250"},
			{Setting: kubelet.PodMaxPIDs, Value: "4096"},
			{Setting: kubelet.RotateCertificates, Value: "true"},
			{Setting: kubelet.RotateServerCertificates, Value: "true"},
			{Setting: kubelet.SerializeImagePulls, Value: "false"},
		},
		Losses: []preset.Loss{
			{Setting: kubelet.RotateCertificates, Value: "false", Cause: keepsTrue},
			{Setting: kubelet.RotateServerCertificates, Value: "false", Cause: keepsTrue},
		},
	},
}

const keepsTrue = "OpenShift takes false for no value, and sets true"

// A refusal is a field for which the operator's validateUserKubeletConfig applies none of the object.
// It says so only in the object's status.
type refusal struct {
	path string
	// when says which releases of OpenShift refuse it, if not all do. They run the kubelets in the span.
	when string
	span kubelet.Span
}

const anyLater = 1 << 15

var refusals = []refusal{
	{path: "cgroupDriver"},
	{path: "clusterDNS"},
	{path: "clusterDomain"},
	{path: "featureGates"},
	{path: "failSwapOn", when: "from 4.21 ", span: kubelet.Span{Since: 34, Until: anyLater}},
	{path: "memorySwap swapBehavior", when: "from 4.21 ", span: kubelet.Span{Since: 34, Until: anyLater}},
	{path: "staticPodPath", when: "up to 4.22 ", span: kubelet.Span{Until: 35}},
}

const appliesNone = "and applies none of the KubeletConfig"

// fields is the shape of spec.kubeletConfig.
func fields(o installer.Object, config document.Node) installer.Reading {
	var r, clashes report.Report
	if !config.Is(&r, document.Map) {
		return installer.Reading{Problems: r.Problems()}
	}
	config = inKubeletsCase(config, "")
	minor, noRelease := kubelet.ParseRelease(o.Release)

	dropped := []string{"apiVersion", "kind"} // the operator writes its own
	for _, refused := range refusals {
		field := installer.At(config, refused.path)
		isSure := refused.when == "" || noRelease == nil && refused.span.Has(minor)
		if field.Text == "" && len(field.Children) == 0 || !isSure && noRelease == nil {
			continue
		}
		r.Add(kubeletargs.Problem{
			Code: kubeletargs.Forbidden, Warning: !isSure, Source: field.Source,
			Field: strings.ReplaceAll(refused.path, " ", "."),
			Cause: refused.when + "OpenShift refuses this field, " + appliesNone,
		})
		if isSure {
			dropped = append(dropped, strings.Fields(refused.path)[0])
		}
	}
	sizing := o.Root.Get("spec", "autoSizingReserved")
	if configfile.TextAsDecoded(sizing) == "true" && len(config.Peek("systemReserved").Children) > 0 {
		const cause = "OpenShift refuses this beside systemReserved, " + appliesNone
		clashes.Add(kubeletargs.Problem{Code: kubeletargs.Conflict, Source: sizing.Source, Cause: cause})
	}

	config.Children = slices.DeleteFunc(config.Children, func(n document.Node) bool {
		return slices.Contains(dropped, n.Key)
	})
	if noRelease != nil || minor >= clearsCgroupSince {
		config = besideReservedCPUs(config, &clashes)
	}
	return installer.Reading{Config: config, Problems: r.Problems(), Clashes: clashes.Problems()}
}

// clearsCgroupSince is the kubelet of OpenShift 4.22.
const clearsCgroupSince = 35

// besideReservedCPUs mirrors generateKubeletIgnFiles, which then takes out the system's cgroup and its enforcement.
func besideReservedCPUs(config document.Node, r *report.Report) document.Node {
	if config.Peek("reservedSystemCPUs").Text == "" {
		return config
	}
	warn := func(n document.Node) {
		const cause = "from 4.22 OpenShift takes this out beside reservedSystemCPUs, and before that kubelet refuses it"
		r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Warning: true, Source: n.Source, Cause: cause})
	}
	if cgroup := config.Get("systemReservedCgroup"); cgroup.Text != "" {
		warn(cgroup)
		isCgroup := func(n document.Node) bool { return n.Key == cgroup.Key }
		config.Children = slices.DeleteFunc(slices.Clone(config.Children), isCgroup)
	}

	enforced := config.Get("enforceNodeAllocatable")
	if enforced.Kind != document.List {
		return config
	}
	var kept []document.Node
	for _, item := range source.Items(enforced) {
		if item.Text == "system-reserved" || item.Text == "system-reserved-compressible" {
			warn(item)
		} else {
			kept = append(kept, item)
		}
	}
	if !slices.ContainsFunc(kept, func(item document.Node) bool { return item.Text == "pods" }) {
		pods := document.String("pods") // which the operator then always enforces
		pods.Source = enforced.Source
		kept = append(kept, pods)
	}
	enforced.Children = kept
	return config.With([]string{enforced.Key}, enforced)
}

// reportPruned reports each of kubelet's fields that lies directly under spec, whose schema has none of them.
func reportPruned(_ installer.Object, spec document.Node, found *installer.Findings) {
	place := &found.Places[0]
	for _, field := range spec.Children {
		isReported := strings.HasPrefix(field.Key, "kubelet") // as being near the row
		if key, _ := keyOfKubelet("", field.Key); key == "" || isReported {
			continue
		}
		const cause = "the API server prunes this, since kubelet's fields belong under kubeletConfig"
		place.Reading.Problems = append(place.Reading.Problems, installer.Ignored(spec.Get(field.Key).Source, cause))
		place.IsEmpty = false
		found.Used = append(found.Used, field)
	}
}

// inKubeletsCase returns a copy of the fields under a prefix, with each key spelt as kubelet has it. The
// operator's DecodeKubeletConfig uses encoding/json, which takes any letter case, and it writes the file anew.
func inKubeletsCase(n document.Node, prefix string) document.Node {
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		key, isNested := keyOfKubelet(prefix, child.Key)
		if isNested {
			child = inKubeletsCase(child, prefix+key+".")
		}
		if key != "" {
			n.Children[i] = child.Named(key)
		}
	}
	return n
}

// keyOfKubelet returns kubelet's spelling of a key under a prefix, or "" if it has no such field in any letter case.
func keyOfKubelet(prefix, written string) (key string, isNested bool) {
	for s := range kubelet.WithFields(prefix) {
		if key, _, isNested = strings.Cut(s.FieldPath()[len(prefix):], "."); strings.EqualFold(key, written) {
			return key, isNested
		}
	}
	return "", false
}
