// Package ekswindows describes the Start-EKSBootstrap.ps1 of EKS's Windows images.
package ekswindows

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/winservice"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// Format is the name of the format.
const Format = "eks-windows"

const (
	name      = "Start-EKSBootstrap.ps1"
	parameter = "-KubeletExtraArgs" // which takes kubelet's flags
	program   = "kubelet.exe"
)

// Installer is Start-EKSBootstrap.ps1.
var Installer = installer.Installer{
	Name:     name,
	Programs: []installer.Program{{IsPowerShell: true, Read: readCall}},
	Formats: []installer.Format{{
		Name: Format, Write: write, Parse: parse, Open: open,
		Preset: ownSettings, Partial: true, Windows: true,
	}},
}

// ownSettings says only that there is a config file. The script comes with the image, and its source was not read.
var ownSettings = preset.Preset{Installer: name, Flags: preset.Rows{{Setting: kubelet.Config, State: preset.Unseen}}}

// write writes for PowerShell, then for the script, which adds the string
// as it stands to the command line of kubelet's service.
func write(o installer.Output) (string, error) {
	line, err := winservice.Line(program, o)
	if err != nil {
		return "", err
	}
	return windows.Literal(strings.TrimPrefix(line[len(program):], " "))
}

// parse reads the PowerShell string after the parameter.
func parse(text, _ string) installer.Reading {
	line, err := windows.ParseLiteral(text)
	if err != nil {
		return installer.Failed(err)
	}
	argv, err := windows.Split(program + " " + line)
	if err != nil {
		return installer.Failed(err)
	}
	words := installer.Locate(argv[1:], text)
	return installer.Reading{Words: words, Problems: winservice.AlteredByServiceManager(words)}
}

// open takes a text that is no string, and has the parameter, for a script.
func open(t source.Text) (installer.Inner, bool) {
	_, err := windows.ParseLiteral(t.Content)
	isScript := err != nil && strings.Contains(t.Content, parameter+" ")
	return installer.Inner{Text: t, Language: source.PowerShell}, isScript
}

func readCall(t source.Text, call source.Call) (installer.Invocation, bool) {
	args := source.Words(call.Args)
	i := slices.IndexFunc(args, func(w kubeletargs.Word) bool { return strings.EqualFold(w.Text, parameter) })
	if i < 0 || i == len(args)-1 {
		return installer.Invocation{}, false
	}
	value := args[i+1]
	reading := installer.Reading{Words: []kubeletargs.Word{value}}
	if !t.IsUnknown(value.Text) {
		reading = parse(value.Text, "").Relocated(func(kubeletargs.Source) kubeletargs.Source { return value.Source })
	}
	reading.Preset, reading.Windows = ownSettings, true
	return installer.Invocation{Name: name, Format: Format, Reading: reading}, true
}
