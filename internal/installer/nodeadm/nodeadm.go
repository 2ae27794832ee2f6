// Package nodeadm describes nodeadm, which sets up the nodes of EKS from Amazon Linux 2023 on.
package nodeadm

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// Format is the name of the format, and KindName that of its documents.
const (
	Format   = "nodeadm"
	KindName = "NodeConfig"
)

const (
	name       = "nodeadm"
	group      = "node.eks.aws"
	apiVersion = group + "/v1alpha1"
	mediaType  = "application/" + group
	variable   = "NODEADM_KUBELET_ARGS"
	dropIns    = "eks/nodeadm.d" // the folder of NodeConfigs that lie over those of the user data
)

var nodeConfig = installer.Kind{Group: group, Name: KindName, Read: read}

// Installer is nodeadm.
var Installer = installer.Installer{
	Name:  name,
	Kinds: []installer.Kind{nodeConfig},
	Files: []installer.File{
		{MediaType: mediaType, CheckMessage: checkMessage, Language: source.YAML, Kind: &nodeConfig},
		{Paths: []string{"etc/eks/kubelet/environment"}, Language: source.Environment},
		{
			Paths:    []string{"etc/kubernetes/kubelet/config.json", "etc/kubernetes/kubelet/config.json.d/*"},
			Language: source.YAML,
		},
	},
	Variables: []installer.Variable{{
		Name: variable,
		// By now its config files have been written, and may hold anything.
		Preset: preset.Preset{Installer: name, Flags: preset.Rows{{Setting: kubelet.Config, State: preset.Unseen}}},
	}},
	Keys:    []string{"kubelet flags", "kubelet config"},
	Writes:  []string{"kubelet/config.json", "eks/kubelet/environment", "system/kubelet.service", dropIns},
	Relate:  asOneSource,
	Formats: []installer.Format{{Name: Format, Write: write, Open: open, Preset: Preset, Partial: true}},
}

func write(o installer.Output) (string, error) {
	entries, err := Entries(o.Argv())
	return document.Object(document.Strings(entries).Named("flags")).YAML(), err
}

// Entries returns spec.kubelet.flags for the arguments. Its entries are systemd text and not
// arguments, since nodeadm joins them with spaces into an unquoted line of an environment file.
func Entries(argv []string) ([]string, error) {
	// The entries end up in one variable, which has a limit of its own.
	if _, err := systemd.EnvironmentFile(variable, argv); err != nil {
		return nil, err
	}
	entries := make([]string, len(argv))
	for i, arg := range argv {
		var err error
		if entries[i], err = systemd.EnvironmentFileWord(arg); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// open takes a text for MIME user data, or else for one source: a NodeConfig, or its spec.kubelet alone.
func open(t source.Text) (installer.Inner, bool) {
	if t.Language() == source.MIME {
		return installer.Inner{Text: t}, true
	}
	return installer.Inner{Text: t, Language: source.YAML, As: &nodeConfig, AreOne: true}, true
}

// asOneSource makes one object of a text that starts with a NodeConfig, since nodeadm reads no later document.
func asOneSource(objects []installer.Object) []installer.Object {
	if len(objects) < 2 || objects[0].Kind() != KindName || objects[0].Group() != group || objects[1].Index == 0 {
		return objects
	}
	first := objects[0]
	first.With = objects[1:]
	return []installer.Object{first}
}

// read returns the NodeConfigs of one node as one place. Nodeadm appends their flags, and lays each
// one's config over those before it. Its DecodeNodeConfig reads only the first document of a source.
func read(o installer.Object, root document.Node) installer.Findings {
	if o.Whole.MediaType != "" && o.Whole.MediaType != mediaType {
		const cause = "nodeadm reads a NodeConfig only from a part whose Content-Type is " + mediaType
		p := installer.Dropped(o.LineOf(root), cause)
		return installer.Findings{Problems: kubeletargs.Problems{p}, Passed: []document.Node{root}}
	}
	if root.Kind == document.Null && len(o.With) == 0 {
		return installer.Findings{}
	}
	if options := root.Get("spec", "kubelet"); o.IsPatch && o.Kind() == "" && options.Kind != document.Null {
		return o.Place(options, Kubelet(o, options))
	}

	place := installer.Place{Site: o.Site, At: o.LineOf(root), Format: Format}
	own := PresetOf(document.Node{})
	var found installer.Findings
	var configs []setting.Set
	for i, part := range slices.Concat([]installer.Object{o}, o.With) {
		found.Used = append(found.Used, part.Root)
		if i > 0 && part.Index > 0 {
			place.Reading.Problems = append(place.Reading.Problems, neverRead(part.Root))
			continue
		}
		one := readNodeConfig(part.Root)
		own = withKubelet(withSpec(own, part.Root.Peek("spec")), part.Root)
		fields := installer.Reading{Config: one.Config, Preset: own}
		configs = append(configs, fields.Flags(part.Text.Mask()))
		one.Config = document.Node{}
		place.Reading.Add(one)
	}
	place.Under = setting.Merge(configs...)
	own.Complete = installer.Has(root, "kind") && !o.IsPatch // or else it is a piece of one
	place.Reading.Preset = own
	found.Places = []installer.Place{place}
	return found
}

// neverRead returns the problem of a later document. That is an error if it is for kubelet.
func neverRead(root document.Node) kubeletargs.Problem {
	const cause = "nodeadm reads only the first YAML document; give each NodeConfig a MIME part of its own"
	p := installer.Ignored(root.Source, cause)
	p.Warning = root.Peek("spec", "kubelet").Kind == document.Null && root.Peek("flags").Kind == document.Null
	p.Strict = !p.Warning
	return p
}

// readNodeConfig reads a NodeConfig, or its spec.kubelet alone.
func readNodeConfig(root document.Node) installer.Reading {
	if !installer.Has(root, "kind") && !installer.Has(root, "apiVersion") {
		return Kubelet(installer.Object{}, root)
	}
	var r report.Report
	checkType(root, &r)
	options := stepInto(stepInto(root, "spec", &r), "kubelet", &r)
	reading := installer.Reading{Problems: r.Problems()}
	reading.Add(Kubelet(installer.Object{}, options))
	return reading
}

// Kubelet is the shape of a NodeConfig's spec.kubelet.
func Kubelet(_ installer.Object, options document.Node) installer.Reading {
	var r report.Report
	reading := installer.Reading{Preset: withKubelet(Preset, options)}
	if options.Is(&r, document.Map, document.Null) {
		for field := range options.Fields(&r, "flags", "config", "maxPodsExpression") {
			switch {
			case field.Key == "flags":
				reading.Words = words(field, &r)
			case field.Key == "config" && field.Is(&r, document.Map, document.Null):
				reading.Config = field
			}
		}
	}
	reading.Problems = r.Problems()
	return reading
}

// checkType refuses what nodeadm's scheme cannot decode.
func checkType(object document.Node, r *report.Report) {
	for _, want := range [...]struct{ key, text string }{{"apiVersion", apiVersion}, {"kind", KindName}} {
		if field := object.Get(want.key); field.Text != want.text {
			r.Add(kubeletargs.Problem{
				Code:   kubeletargs.InvalidValue,
				Source: report.Within(object.Source, kubeletargs.Source{Line: field.Line, Path: want.key}),
				Cause:  "nodeadm refuses a source whose " + want.key + " is not " + want.text,
			})
		}
	}
}

// stepInto returns a field on the way to spec.kubelet. Nodeadm ignores fields that
// it does not know, so one that is misspelt or misplaced is lost.
func stepInto(n document.Node, key string, r *report.Report) document.Node {
	if !n.Is(r, document.Map, document.Null) {
		return document.Node{}
	}
	for field := range n.Fields(r) {
		isForKubelet := installer.Resembles(field.Key, "spec", "kubelet", "flags", "config") ||
			strings.HasPrefix(field.Key, "kubelet") ||
			field.Peek("kubelet").Kind == document.Map
		if field.Key != key && isForKubelet {
			const cause = "nodeadm reads kubelet's settings only from spec.kubelet.flags and spec.kubelet.config"
			r.Add(installer.Ignored(field.Source, cause))
		}
	}
	return n.Get(key)
}

// words returns the arguments of a list of flags. Nodeadm's
// writeKubeletEnvironment joins the entries with spaces into an unquoted line of an
// environment file, so each is systemd text and not an argument.
func words(list document.Node, r *report.Report) []kubeletargs.Word {
	var all []kubeletargs.Word
	for _, entry := range installer.StringsIn(list, r) {
		parsed, err := systemd.ParseEnvironmentFile(variable, variable+"=first "+entry.Text+" last")
		if err == nil && (len(parsed) < 2 || parsed[len(parsed)-1].Text != "last") {
			const cause = "a quote, backslash or line end in this entry would swallow or cut off the entries after it"
			err = installer.Dropped(entry.Source, cause)
		}
		for _, p := range kubeletargs.ProblemsOf(err) {
			p.Source, p.Text, p.Offset = entry.Source, "", 0
			r.Add(p)
		}
		if r.Full() {
			break
		}
		for i := 1; err == nil && i < len(parsed)-1; i++ {
			all = append(all, kubeletargs.Word{Text: parsed[i].Text, Source: entry.Source})
		}
	}
	return all
}
