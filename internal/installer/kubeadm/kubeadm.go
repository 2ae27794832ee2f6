// Package kubeadm describes kubeadm: its config file, its patches, and the variables of the unit that comes with it.
package kubeadm

import (
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/unit"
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
	// Its unit reads the first two. The last two are where Cluster API puts its input.
	Writes: []string{
		"/etc/default/kubelet", "/etc/sysconfig/kubelet", "kubelet.service.d", "system/kubelet.service",
		configPath, "kubeadm-flags.env", "/run/kubeadm/", "/etc/kubeadm.yml",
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
