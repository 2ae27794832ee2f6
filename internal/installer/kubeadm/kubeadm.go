// Package kubeadm describes kubeadm: its config file, its patches, and the variables of the unit that comes with it.
package kubeadm

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/unit"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const (
	group           = "kubeadm.k8s.io"
	registrationKey = "nodeRegistration"
	argsKey         = "kubeletExtraArgs"
	variable        = "KUBELET_KUBEADM_ARGS"
)

// Format is the name of the format that holds a nodeRegistration.
const Format = "kubeadm"

// The kinds of its config file that hold a phase.
const (
	InitKind = "InitConfiguration"
	JoinKind = "JoinConfiguration"
)

// Installer is kubeadm.
var Installer = installer.Installer{
	Name: "kubeadm",
	Kinds: []installer.Kind{
		{Group: group, Name: InitKind, Read: Read},
		{Group: group, Name: JoinKind, Read: Read},
		{Is: mayHoldRegistration, Signs: []string{registrationKey}, Read: Read},
	},
	Files: []installer.File{
		{Paths: []string{"kubeadm-flags.env"}, Language: source.Environment},
		{Paths: []string{"var/lib/kubelet/config.yaml"}, Language: source.YAML},
		{
			// In any folder, since what names that may not be seen.
			Paths:    []string{"kubeletconfiguration*.yaml", "kubeletconfiguration*.json"},
			Language: source.YAML, Kind: &installer.Kind{Read: ReadConfigPatch},
		},
	},
	Variables: []installer.Variable{
		{Name: unit.ExtraArgs, Preset: Preset},
		{Name: variable, Preset: Preset, Check: CheckRegisters},
	},
	Keys:   []string{argsKey},
	Relate: asOneFile,
	Formats: []installer.Format{
		{
			Name: "kubeadm-env", Write: unit.WriteEnvFile, Parse: unit.ParseEnvFile, Partial: true,
			Option: variable, IsVariable: true,
		},
		{
			Name: Format, Write: write, Open: open, Preset: Preset, Check: CheckRegisters, Partial: true,
			CheckOption: installer.OneOf(Init, Join, mapVersion, listVersion), Choices: "kubeadm=init or kubeadm=join",
		},
	},
}

// mayHoldRegistration reports whether a document is a nodeRegistration alone, or of a kind that must not have one.
func mayHoldRegistration(o installer.Object) bool {
	return o.Group() == group || o.Kind() == "" && o.Root.Peek(registrationKey).Kind == document.Map
}

// open takes any document for one that may hold phases, as another project's kind may.
func open(t source.Text) (installer.Inner, bool) {
	return installer.Inner{Text: t, Language: source.YAML, Also: Anywhere(installer.Kind{Read: Read})}, true
}

// Anywhere returns the kinds for a text that is said to be for kubeadm: its KubeletConfiguration,
// and the given kind for each document that names none that is known.
func Anywhere(other installer.Kind) []installer.Kind {
	other.Is = func(installer.Object) bool { return true }
	readConfig := func(o installer.Object, root document.Node) installer.Findings {
		found := o.Place(root, installer.Reading{Config: root, Preset: Preset})
		found.Places[0].Format, found.Places[0].IsEmpty = Format, true
		return found
	}
	return []installer.Kind{{Group: configfile.Group, Name: configfile.Kind, Fills: other.Fills, Read: readConfig}, other}
}

// asOneFile gives the documents of kubeadm's config file the release of its ClusterConfiguration, and
// each phase the KubeletConfigurations. If a phase is repeated too, the text is several files in one.
func asOneFile(objects []installer.Object) []installer.Object {
	var configs []installer.Object
	version := ""
	phases := map[string]int{}
	for _, o := range objects {
		switch o.Kind() {
		case "ClusterConfiguration":
			version = o.Root.Peek("kubernetesVersion").Text
		case configfile.Kind:
			configs = append(configs, o)
		case InitKind, JoinKind:
			phases[o.Kind()]++
		}
	}
	isSeveralFiles := len(configs) > 1 && max(phases[InitKind], phases[JoinKind]) > 1
	takesConfigs := len(phases) > 0 && !isSeveralFiles

	var related []installer.Object
	for _, o := range objects {
		_, isPhase := phases[o.Kind()]
		isConfig := o.Kind() == configfile.Kind
		if isPhase || isConfig {
			o.Site = o.For(version)
		}
		if isPhase && takesConfigs {
			o.With = configs
		}
		if !isConfig || !takesConfigs {
			related = append(related, o)
		}
	}
	return related
}

// Read reads the phases of one of kubeadm's documents, or of a fragment, over the KubeletConfiguration that is read with it.
func Read(o installer.Object, root document.Node) installer.Findings {
	var r report.Report
	phases, found := Search{}.In(o, &r)
	api := API{}
	if len(phases) > 0 {
		api = APIOf(o, apis, &r, group)
	}
	for _, p := range kubeletargs.ProblemsOf(api.CheckRelease(o.Release, kubeletargs.InvalidValue)) {
		p.Source = root.Get("apiVersion").Source
		r.Add(p)
	}
	for i, config := range o.With {
		if i > 0 { // as its SplitConfigDocuments does
			const cause = "kubeadm refuses a file with a second KubeletConfiguration"
			r.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: config.LineOf(config.Root), Cause: cause})
		}
		found.Used = append(found.Used, config.Root)
	}
	for _, phase := range phases {
		phase.API = api
		if len(o.With) > 0 {
			phase.Config = o.With[0].Root
		}
		found.Add(phase.Read(o))
	}
	found.Problems = append(found.Problems, r.Problems()...)
	return found
}

// ReadConfigPatch reads the fields that a patch sets in kubelet's config file.
func ReadConfigPatch(o installer.Object, patch document.Node) installer.Findings {
	// Without its apiVersion, it is not taken for the whole file. Old releases of kind matched a patch by its metadata.
	fields := source.Without(patch, func(parent, field document.Node) bool {
		isHeader := parent.ID == patch.ID && (field.Text == configfile.APIVersion || field.Key == "metadata")
		return isHeader || field.Key == "$patch"
	})
	if o.Name == "" {
		o.Site = o.Called("patch for kubeadm")
	}
	return o.Place(patch, installer.Reading{Config: fields})
}
