// Package winservice describes a Windows service that runs kubelet.
package winservice

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// Installer is Windows's service manager.
var Installer = installer.Installer{
	Name: "Windows",
	Formats: []installer.Format{{
		Name: "windows", Write: write, Parse: parse, Windows: true,
		Option: `C:\k\kubelet.exe`, CheckOption: installer.Writable(write),
	}},
}

func write(o installer.Output) (string, error) { return Line(o.Option, o) }

// Line returns the command line of a service that runs the program with o's flags.
func Line(program string, o installer.Output) (string, error) {
	argv, err := o.Command(program)
	if err != nil {
		return "", err
	}
	command := make([]kubeletargs.Word, len(argv))
	for i, arg := range argv {
		command[i].Text = arg
	}
	if err := installer.Unmasked(AlteredByServiceManager(command), o.Mask).Err(); err != nil {
		return "", err
	}
	return windows.Join(argv)
}

// parse reads a service's command line. The program is one that is known to be kubelet, whatever its name.
func parse(text, program string) installer.Reading {
	// Windows splits only at spaces and tabs, so any other white space is part of an argument.
	argv, err := windows.Split(strings.Trim(strings.TrimPrefix(text, "\uFEFF"), " \t\r\n"))
	if err != nil {
		return installer.Failed(err)
	}
	command := installer.Locate(argv, text)
	reading := installer.ReadCommand(command, program)
	reading.Problems = append(reading.Problems, AlteredByServiceManager(command)...)
	return reading
}
