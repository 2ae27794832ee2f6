package formats

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote"
	winquote "github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// This file holds the formats that are argv under one layer of quoting.

func writeShell(o output) (string, error) { return shellquote.Join(o.argv()) }

func writeArgv(o output) (string, error) {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false) // \u003c in a threshold has a way of reaching kubelet as it stands
	err := enc.Encode(o.argv())
	return strings.TrimSuffix(b.String(), "\n"), err
}

func writeNUL(o output) (string, error) {
	return strings.Join(append(o.argv(), ""), "\x00"), nil
}

func writePowerShell(o output) (string, error) { return winquote.Array(o.argv()) }

func writeWindows(o output) (string, error) { return o.serviceLine(o.option) }

// serviceLine returns the command line of a Windows service that runs the program with o's flags.
func (o output) serviceLine(program string) (string, error) {
	argv := slices.Concat([]string{program}, o.argv())
	command := make([]kubeletargs.Word, len(argv))
	for i, arg := range argv {
		command[i].Text = arg
	}
	var r report.Report
	for _, p := range installer.AlteredByServiceManager(command) {
		r.Add(o.unmaskProblem(p))
	}
	if r.Failed() {
		return "", r.Err()
	}
	return winquote.Join(argv)
}
