package clusterapi

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/cloudinit"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// In v1beta1 the extra arguments are a map, and from v1beta2 on a list.
const mapVersion, listVersion = "v1beta1", "v1beta2"

var apis = map[string]kubeadm.API{
	"v1alpha3":  {Version: "v1alpha3", Shape: document.Map},
	"v1alpha4":  {Version: "v1alpha4", Shape: document.Map},
	mapVersion:  {Version: mapVersion, Shape: document.Map},
	listVersion: {Version: listVersion, Shape: document.List, NeedsValues: true},
}

var (
	phaseKeys   = []string{"initConfiguration", "joinConfiguration"}
	commandKeys = []string{"bootCommands", "preKubeadmCommands", "postKubeadmCommands"}
)

// kubeadmKind returns a kind that has a KubeadmConfigSpec at a path.
func kubeadmKind(group, name, at string) installer.Kind {
	// Cluster API fills in controlPlane itself for the join of a KubeadmControlPlane.
	search := kubeadm.Search{At: at, ControlPlane: group == ControlPlaneGroup}
	kind := installer.Kind{Group: group, Name: name, At: at, Fills: CloudInit("format")}
	kind.Signs = []string{group, name, "nodeRegistration", "/files", "KubeadmCommands"}
	kind.Is = func(o installer.Object) bool {
		return o.IsPatch && o.Kind() == "" && isKubeadmSpec(installer.At(o.Root, at))
	}
	kind.Read = func(o installer.Object, spec document.Node) installer.Findings { return readSpec(o, spec, search) }
	if name == "KubeadmControlPlane" {
		kind.Release = "spec version"
	}
	return kind
}

// isKubeadmSpec reports whether a patched spec has a key of kubeadm's, or only files, which is then the likeliest.
func isKubeadmSpec(spec document.Node) bool {
	has := func(key string) bool { return installer.Has(spec, key) }
	return slices.ContainsFunc(phaseKeys, has) || slices.ContainsFunc(commandKeys, has) || has("files") && len(spec.Children) == 1
}

// open takes any document for one of Cluster API's that may hold phases. With no apiVersion, the newest limits hold.
func open(t source.Text) (installer.Inner, bool) {
	read := func(o installer.Object, root document.Node) installer.Findings {
		return readSpec(o, root, kubeadm.Search{})
	}
	also := kubeadm.Anywhere(installer.Kind{Fills: CloudInit("format"), Read: read})
	return installer.Inner{Text: t, Language: source.YAML, Also: also}, true
}

// readSpec reads a KubeadmConfigSpec: its init and its join, each alone, and its files and commands.
func readSpec(o installer.Object, spec document.Node, search kubeadm.Search) installer.Findings {
	for _, key := range phaseKeys {
		o.Windows = o.Windows || kubeadm.IsNamedPipe(spec.Peek(key, "nodeRegistration", "criSocket").Text)
	}
	var r report.Report
	phases, found := search.In(o, &r)
	var api kubeadm.API
	if len(phases) > 0 {
		api = kubeadm.APIOf(o, apis, &r, BootstrapGroup, ControlPlaneGroup)
	}
	isLimited := api.Version == listVersion || api.Version == "" && search.At == ""

	files := spec.Get("files")
	for _, phase := range phases {
		phase.API = api
		phase.Node = withMarkersUnknown(o, spec, kubeadm.WithoutDeletions(phase.Node))
		phase.HasPatchFiles = hasFileIn(files, phase.Node.Peek("patches", "directory").Text)
		phase.Check = func(n kubeadm.Registration) installer.Reading { return check(n, isLimited, api.Version != "") }
		read := phase.Read(o)
		read.Used = append(read.Used, overNamedConfig(o, files, &read.Places[0].Reading)...)
		found.Add(read)
	}
	found.Problems = append(found.Problems, r.Problems()...)

	isUsed := func(_, file document.Node) bool {
		return slices.ContainsFunc(found.Used, func(used document.Node) bool { return used.ID == file.ID && file.ID != 0 })
	}
	found.Add(cloudinit.Files(o, source.Without(files, isUsed)))
	for _, key := range commandKeys {
		found.Add(installer.Commands(o, spec.Get(key)))
	}
	return found
}

func hasFileIn(files document.Node, folder string) bool {
	return folder != "" && slices.ContainsFunc(files.Children, func(file document.Node) bool {
		return path.Dir(file.Peek("path").Text) == path.Clean(folder)
	})
}

// overNamedConfig lays a reading over the one of the files that its --config names, if that is a
// KubeletConfiguration, and returns that file. It reaches the node as it is, and not through kubeadm.
func overNamedConfig(o installer.Object, files document.Node, reading *installer.Reading) []document.Node {
	for _, file := range source.Items(files) {
		namesIt := func(w kubeletargs.Word) bool {
			return o.Text.Show(w.Text) == "--config="+o.Text.Show(file.Peek("path").Text)
		}
		if !slices.ContainsFunc(reading.Words, namesIt) {
			continue
		}
		_, root, err := cloudinit.Content(o, file).Fill(o.Fills).Parse()
		if err == nil && root.Peek("kind").Text == configfile.Kind {
			reading.Config, reading.Preset.Config = root, nil
			return []document.Node{file}
		}
	}
	return nil
}

// check returns what Cluster API would refuse of a registration, or lose.
func check(n kubeadm.Registration, isLimited, isObject bool) installer.Reading {
	var r, clashes report.Report
	if isLimited {
		checkLimits(n.Unmasked(), &r, &clashes)
	}
	const uninitialized = "node.cluster.x-k8s.io/uninitialized"
	arg, hasArg := n.TaintsArgument()
	hasField := n.Taints != nil && len(n.Taints.List) > 0 // whose loss is kubeadm's to report
	if hasArg && !hasField && isObject && n.Worker && !strings.Contains(arg.Value, uninitialized) {
		r.Add(kubeletargs.Problem{
			Code: kubeletargs.Dropped, Warning: true, Source: arg.Source, Flag: installer.TaintsFlag,
			Cause: "as an extra argument this flag discards the taint " + uninitialized +
				", which Cluster API adds to the taints field; move its taints there",
		})
	}
	return installer.Reading{Problems: r.Problems(), Clashes: clashes.Problems()}
}

// checkLimits applies the validation of the schema of v1beta2. It reports a repeated name apart.
func checkLimits(n kubeadm.Registration, r, repeats *report.Report) {
	const maxItems, maxName, maxValue = 100, 256, 1024
	refusal := func(at kubeletargs.Source, flag, format string, args ...any) kubeletargs.Problem {
		cause := "Cluster API allows " + fmt.Sprintf(format, args...)
		return kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: at, Flag: flag, Cause: cause}
	}
	if n.Taints != nil && len(n.Taints.List) > maxItems {
		r.Add(refusal(n.Taints.At, installer.TaintsFlag, "%d taints, and there are %d", maxItems, len(n.Taints.List)))
	}
	seen := map[string]bool{}
	for i, arg := range n.Args {
		switch length := utf8.RuneCountInString(arg.Value); {
		case i == maxItems:
			r.Add(refusal(arg.Source, arg.Name, "%d extra arguments, and there are %d", maxItems, len(n.Args)))
			return
		case seen[arg.Name]:
			repeats.Add(refusal(arg.Source, arg.Name, "each name once, and this flag takes several arguments"))
		case len(arg.Name) > maxName:
			r.Add(refusal(arg.Source, arg.Name, "%d characters in a name", maxName))
		case length > maxValue:
			r.Add(refusal(arg.Source, arg.Name, "%d characters in a value, and this one has %d", maxValue, length))
		}
		seen[arg.Name] = true
	}
}

// withMarkersUnknown returns a phase in which each value is unknown that has a marker, such as
// @@NODE_IP@@ or $NODE_IP, that the node's own commands replace in kubeadm's file.
func withMarkersUnknown(o installer.Object, spec, phase document.Node) document.Node {
	var scripts []string
	for _, command := range spec.Peek("preKubeadmCommands").Children {
		scripts = append(scripts, command.Text)
	}
	for _, file := range spec.Peek("files").Children {
		scripts = append(scripts, file.Peek("content").Text)
	}

	named := map[string]bool{}
	usesEnvsubst := false
	for _, script := range scripts {
		namesConfig := strings.Contains(script, "kubeadm") && strings.Contains(script, ".y")
		if !namesConfig || !strings.Contains(script, "sed ") && !strings.Contains(script, "envsubst") {
			continue
		}
		usesEnvsubst = usesEnvsubst || strings.Contains(script, "envsubst")
		for marker := range strings.FieldsFuncSeq(script, isOutsideMarker) {
			named[marker] = true
		}
	}
	if len(named) == 0 && !usesEnvsubst {
		return phase
	}
	return o.Text.MapValues(phase, func(value string) string {
		for marker := range strings.FieldsFuncSeq(value, isOutsideMarker) {
			isLong := len(strings.Trim(marker, "0123456789")) >= len("$IP")
			if isLong && (named[marker] || usesEnvsubst && marker[0] == '$') {
				return o.Text.Placeholder(value)
			}
		}
		return value
	})
}

func isOutsideMarker(r rune) bool {
	return !strings.ContainsRune("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@$", r)
}
