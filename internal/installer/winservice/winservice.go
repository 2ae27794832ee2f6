// Package winservice describes a Windows service that runs kubelet.
package winservice

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// Installer is Windows's service manager.
var Installer = installer.Installer{
	Name: "Windows",
	Formats: []installer.Format{{
		Name: "windows", Write: write, Windows: true,
		Parse: installer.TemplateParser(parse).Parse, ParseTemplate: parse,
		ParseForVerdict: installer.TemplateParser(parse).ParseForVerdict,
		Option:          `C:\k\kubelet.exe`, CheckOption: installer.Writable(write),
	}},
}

func write(o installer.Output) (string, error) { return Line(o.Option, o) }

// Line returns the command line of a service that runs the program with o's flags, and then its variables.
func Line(program string, o installer.Output) (string, error) {
	argv, err := o.Command(program)
	if err != nil {
		return "", err
	}
	command := make([]kubeletargs.Word, len(argv))
	for i, arg := range argv {
		command[i].Text = arg
	}
	if err := installer.Unmasked(misread(command, o.More), o.Mask).Err(); err != nil {
		return "", err
	}
	for _, name := range o.More {
		argv = append(argv, "%"+name+"%") // which needs no quotes, and so may become any number of words
	}
	return windows.Join(argv)
}

// parse reads a service's command line. The program is one that is known to be kubelet, whatever its name.
func parse(text, program string, _ *hole.Mask) (installer.Reading, []kubeletargs.Word) {
	line := strings.Trim(strings.TrimPrefix(text, "\uFEFF"), blanks+"\r\n")
	start, names := cutVariables(line)
	reading := parseStart(start, names, text, program)
	if len(names) > 0 && reading.AwaitsValue() {
		return parseStart(line, nil, text, program), nil
	}
	more := make([]kubeletargs.Word, len(names))
	lastLine := 1 + strings.Count(strings.TrimRight(text, blanks+"\r\n"), "\n")
	for i, name := range names {
		more[i].Text, more[i].Line = name, lastLine
	}
	return reading, more
}

// blanks are what Windows splits a line at. Any other white space is part of an argument.
const blanks = " \t"

// parseStart reads the part of the text that stands before the named variables.
func parseStart(start string, more []string, text, program string) installer.Reading {
	argv, err := windows.Split(start)
	if err != nil {
		return installer.Failed(err)
	}
	command := installer.Locate(argv, text)
	reading := installer.ReadCommand(command, program)
	reading.Problems = append(reading.Problems, misread(command, more)...)
	return reading
}
