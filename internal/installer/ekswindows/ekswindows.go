// Package ekswindows describes the Start-EKSBootstrap.ps1 of EKS's Windows images.
package ekswindows

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/eksbootstrap"
	"github.com/kubeletargs/kubeletargs/internal/installer/winservice"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

const (
	format    = "eks-windows"
	parameter = "-KubeletExtraArgs" // which takes kubelet's flags
	program   = "kubelet.exe"
)

// Installer is Start-EKSBootstrap.ps1.
var Installer = installer.Installer{
	Name:     "Start-EKSBootstrap.ps1",
	Programs: []installer.Program{{IsPowerShell: true, Read: readCall}},
	Formats: []installer.Format{{
		Name: format, Write: write, Parse: parse, Open: open,
		Preset: eksbootstrap.Preset, Partial: true, Windows: true,
	}},
}

// write writes for PowerShell, then for the script, which adds the string as it stands to the command line of kubelet's service.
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
	return installer.Inner{Text: t, Language: source.PowerShell}, err != nil && strings.Contains(t.Content, parameter+" ")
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
		reading = parse(value.Text, "").Place(func(kubeletargs.Source) kubeletargs.Source { return value.Source })
	}
	reading.Preset, reading.Windows = eksbootstrap.Preset, true
	return installer.Invocation{Name: "Start-EKSBootstrap.ps1", Format: format, Reading: reading}, true
}
