package talos

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file reads the user's flags and fields.

// readKubelet reads kubelet's options, which stand at a path of the object, as one place.
func (m machine) readKubelet(o installer.Object, at string, rows ...installer.Row) installer.Findings {
	kind := installer.Kind{At: at, Preset: m.preset()}
	kind.Rows = slices.Concat(
		[]installer.Row{{Path: "extraArgs", Shape: m.arguments}},
		rows,
		[]installer.Row{{Path: "clusterDNS", Shape: m.clusterDNS}},
	)
	options := installer.At(o.Root, at)
	o.Root = withoutDeletions(o.Root)
	found := kind.ReadObject(o)
	found.Passed = append(found.Passed, options)
	return found
}

// emptyPlace returns the place, at a node, of an object that leaves kubelet to Talos's own settings.
func (m machine) emptyPlace(o installer.Object, at document.Node) installer.Place {
	return installer.Place{Site: o.Site, At: o.LineOf(at), Reading: installer.Reading{Preset: m.preset()}, IsEmpty: true}
}

// ownFlags are those that Talos's KubeletSpecController refuses to merge.
var ownFlags = [...]string{
	"bootstrap-kubeconfig", "cert-dir", "config", "container-runtime", "container-runtime-endpoint", "kubeconfig",
}

// listsSince is the release of Talos from which an argument may be a list, and its Args.ToMap drops an empty one.
const listsSince = 13

// arguments is the shape of a map of names to a value or to a list of them. They reach
// kubelet with no shell between. Talos's decoder takes a number or a boolean as its text.
func (m machine) arguments(_ installer.Object, args document.Node) installer.Reading {
	var r report.Report
	if !args.Is(&r, document.Map) {
		return installer.Reading{Problems: r.Problems()}
	}
	var words []kubeletargs.Word
	mayDropEmpty := m.talosReleases().Until >= listsSince
	for arg := range args.Items(&r) {
		if !installer.CheckName(kubeletargs.Word{Text: arg.Key, Source: arg.Source}, name, &r) {
			continue
		}
		values := []document.Node{arg}
		switch {
		case slices.Contains(ownFlags[:], arg.Key):
			const cause = "Talos sets this flag itself, and starts no kubelet if extraArgs has it"
			r.Add(kubeletargs.Problem{Code: kubeletargs.Forbidden, Source: arg.Source, Flag: arg.Key, Cause: cause})
			continue
		case arg.Kind == document.List:
			values = source.Items(arg)
		case arg.Kind != document.Map && textOf(arg) == "" && mayDropEmpty:
			const cause = `from 1.13 Talos drops an argument that is empty; there, write [""] to pass it on`
			p := installer.Dropped(arg.Source, cause)
			p.Flag, p.Warning = arg.Key, true
			r.Add(p)
			continue
		case arg.Kind == document.Scalar && arg.Text == "" && !m.isWhole: // as talosctl machineconfig patch shows
			p := installer.Dropped(arg.Source, "in a patch of Talos, an empty argument does not replace an earlier one")
			p.Flag, p.Warning = arg.Key, true
			r.Add(p)
		}
		for _, value := range values {
			if value.Is(&r, document.Scalar, document.Null) {
				words = append(words, installer.Argument(arg.Key, textOf(value), value.Source))
			}
		}
	}
	return installer.Reading{Words: words, Problems: r.Problems()}
}

// textOf returns what Talos's decoder puts into a string for a scalar or a null, however that is spelt.
func textOf(n document.Node) string {
	if n.Kind == document.Null {
		return ""
	}
	return n.Text
}

// clusterDNS is the shape of Talos's own key for the name servers, which
// its NewKubeletConfiguration uses only if the field of that name is empty.
func (m machine) clusterDNS(o installer.Object, servers document.Node) installer.Reading {
	field := m.fields.Peek("clusterDNS")
	if len(field.Children) == 0 || len(servers.Children) == 0 {
		return installer.Derived("cluster-dns")(o, servers)
	}
	if field.Equal(servers) {
		return installer.Reading{}
	}
	p := installer.Ignored(servers.Source, "Talos passes over this key, since "+m.fields.Key+" has clusterDNS too")
	return installer.Reading{Clashes: kubeletargs.Problems{p}}
}

// protectedFields are Talos's ProtectedConfigurationFields.
var protectedFields = [...]string{
	"apiVersion", "authentication", "authorization", "cgroupRoot", "kind", "kubeletCgroups", "port",
	"protectKernelDefaults", "resolvConf", "rotateCertificates", "seccompDefault", "staticPodPath", "systemCgroups",
}

// fields is the shape of those config fields that Talos leaves to the user. It mirrors Talos's prepareExtraConfig.
func fields(o installer.Object, config document.Node) installer.Reading {
	var r report.Report
	if !config.Is(&r, document.Map) {
		return installer.Reading{Problems: r.Problems()}
	}
	var kept []document.Node
	for _, field := range config.Children {
		switch {
		case slices.Contains(protectedFields[:], field.Key):
			cause := "Talos sets this field itself, and refuses it in " + config.Key
			at := config.Get(field.Key).Source
			r.Add(kubeletargs.Problem{Code: kubeletargs.Forbidden, Source: at, Field: field.Key, Cause: cause})
			continue
		case field.Kind == document.Null && typeOf(field.Key) == "Duration": // which kubelet's own decoder refuses
			field.Kind, field.Text = document.Scalar, "0s"
		case !o.IsPatch: // a JSON patch may lie in an object, whose words the API server has already made booleans
			field = withWordsAsText(field, field.Key, config.Source, &r)
		}
		kept = append(kept, field)
	}
	config.Children = kept
	return installer.Reading{Config: config, Problems: r.Problems()}
}

// withWordsAsText returns the value at a path with words such as "yes" and "off" as text, as Talos's decoder has
// them where it knows no type. It reports those that stand for a boolean, and leaves them to be judged as one.
func withWordsAsText(n document.Node, path string, within kubeletargs.Source, r *report.Report) document.Node {
	isWord := n.Bare && slices.Contains([]string{"y", "yes", "on", "n", "no", "off"}, strings.ToLower(n.Text))
	switch {
	case isWord && (typeOf(path) == "bool" || strings.HasPrefix(path, "featureGates.")):
		p := kubeletargs.Problem{Code: kubeletargs.InvalidValue, Field: path, Fix: "false"}
		p.Source = report.Within(within, kubeletargs.Source{Line: n.Line, Path: path})
		p.Cause = "Talos reads " + report.Quote(n.Text) + " as text, and starts no kubelet since that is no boolean"
		if isTrue(n) {
			p.Fix = "true"
		}
		r.Add(p)
	case isWord:
		n.Bare = false
	}
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = withWordsAsText(child, path+"."+report.PathKey(child.Key), within, r)
	}
	return n
}

// typeOf returns the type of the field at a path, in the last release that has it, or "".
func typeOf(path string) kubelet.FieldType {
	s := kubelet.ByField(path)
	if field := s.Field(min(s.FieldSpan().Until, kubelet.Newest)); field != nil {
		return field.Type
	}
	return ""
}

// unknownKey mirrors Talos's prepareExtraConfig, which meets a key before any kubelet does. It
// decodes strictly, into the types of whichever release Talos was built with.
func unknownKey(path string, release int) (cause string) {
	isOfSomeRelease, isOfThisRelease := false, false
	for s := range kubelet.WithFields(path) {
		if rest := s.FieldPath()[len(path):]; rest == "" || rest[0] == '.' {
			isOfSomeRelease = true
			isOfThisRelease = isOfThisRelease || s.Field(release) != nil
		}
	}
	if isOfSomeRelease && !isOfThisRelease {
		return "" // Talos may know it, and kubelet then ignores it
	}
	return "Talos knows no such key here, and starts no kubelet"
}
