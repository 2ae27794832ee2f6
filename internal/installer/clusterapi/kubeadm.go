package clusterapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/cloudinit"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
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
	if strings.TrimSpace(t.Content) == "" { // which is how an empty registration is written
		t = t.Part(1, "nodeRegistration:")
	}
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

	files := cloudinit.FilesIn(o, spec.Get("files"))
	scripts := scriptsOf(o, spec, files)
	// Cluster API gives kubeadm no KubeletConfiguration, so the cluster has kubeadm's own.
	isWhole := api.Version != "" && !o.IsPatch
	for _, phase := range phases {
		problems := checkPlaceholders(o, spec, phase.Node, scripts)
		if phase.Name == kubeadm.Init && o.Kind() == workersKind {
			problems = append(problems, checkInitOfWorker(o, spec)...)
		}
		if api.Version == listVersion {
			problems = append(problems, checkNotEmpty(phase.Node.Get("nodeRegistration", "kubeletExtraArgs"))...)
		}
		phase.API, phase.Files, phase.IsWhole = api, files, isWhole
		phase.Node = withMarkersUnknown(o, spec, kubeadm.WithoutDeletions(phase.Node))
		phase.Adjust = func(n kubeadm.Registration, reading *installer.Reading) {
			var r, repeats report.Report
			if isLimited {
				checkLimits(n.Unmasked(), &r, &repeats)
			}
			reading.Add(installer.Reading{Problems: slices.Concat(problems, r.Problems()), Clashes: repeats.Problems()})
			if n.Worker && api.Version != "" {
				addUninitialized(n, reading)
			}
		}
		found.Add(phase.Read(o))
	}
	found.Problems = append(found.Problems, r.Problems()...)

	isRead := map[uint32]bool{}
	for _, n := range slices.Concat(found.Used, found.Passed) {
		isRead[n.ID] = n.ID != 0
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file installer.NodeFile) bool { return isRead[file.Node.ID] })
	if !o.IsPatch && !scripts.mayHave("patches") {
		found.Problems = append(found.Problems, unappliedPatches(files, phases)...)
	}
	found.Add(cloudinit.Hand(o, files))
	for _, key := range commandKeys {
		found.Add(installer.Commands(o, spec.Get(key)))
	}
	return found
}

// uninitialized is the taint that the bootstrap provider's joinWorker adds to the taints field.
const uninitialized = "node.cluster.x-k8s.io/uninitialized"

// addUninitialized gives a worker's reading that taint, or warns that an extra argument discards it.
func addUninitialized(n kubeadm.Registration, reading *installer.Reading) {
	arg, hasArg := n.TaintsArgument()
	hasField := n.Taints != nil && len(n.Taints.List) > 0 // whose loss is kubeadm's to report
	switch {
	case !hasArg:
		row := preset.Row{
			Setting: kubelet.RegisterWithTaints, Value: uninitialized + "=:NoSchedule", Rule: preset.MergesUnder,
			Advice: "give a worker's taints in its nodeRegistration",
		}
		reading.Preset = reading.Preset.With(preset.Preset{Installer: name, Flags: preset.Rows{row}})
		reading.Preset.TaintsByAPI = false
	case !hasField && !strings.Contains(arg.Value, uninitialized):
		reading.Problems = append(reading.Problems, kubeletargs.Problem{
			Code: kubeletargs.Dropped, Warning: true, Source: arg.Source, Flag: installer.TaintsFlag,
			Cause: "as an extra argument this flag discards the taint " + uninitialized +
				", which Cluster API adds to the taints field; move its taints there",
		})
	}
}

// checkInitOfWorker warns if a template for workers has flags, taints or patches for init that it lacks for join.
// The bootstrap provider's handleClusterNotInitialized has only a Machine of the control plane run kubeadm init.
func checkInitOfWorker(o installer.Object, spec document.Node) kubeletargs.Problems {
	init, join := spec.Get("initConfiguration"), spec.Peek("joinConfiguration")
	inJoin := settingsOf(o, join)
	for setting := range settingsOf(o, init) {
		if !inJoin[setting] && !o.IsPatch {
			const cause = "a worker only joins, so what stands only under initConfiguration is lost; " +
				"move it to joinConfiguration"
			return kubeletargs.Problems{{Code: kubeletargs.Dropped, Warning: true, Source: init.Source, Cause: cause}}
		}
	}
	return nil
}

// settingsOf returns the names of a phase's extra arguments, the keys of its taints, and its folder of patches.
func settingsOf(o installer.Object, phase document.Node) map[string]bool {
	names := map[string]bool{o.Text.Show(phase.Peek("patches", "directory").Text): true}
	for _, key := range []string{"kubeletExtraArgs", "taints"} {
		for _, item := range phase.Peek("nodeRegistration", key).Children {
			names[o.Text.Show(cmp.Or(item.Key, item.Peek("name").Text, item.Peek("key").Text))] = true
		}
	}
	delete(names, "")
	return names
}

// checkNotEmpty applies the minItems of the schema of v1beta2.
func checkNotEmpty(args document.Node) kubeletargs.Problems {
	if args.Kind != document.List || len(args.Children) > 0 {
		return nil
	}
	const cause = "Cluster API allows no empty list of extra arguments; leave the key out"
	return kubeletargs.Problems{{Code: kubeletargs.CannotCarry, Source: args.Source, Cause: cause}}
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
