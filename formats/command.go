package formats

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/shellquote"
	winquote "github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// This file holds the formats that are argv under one layer of quoting.

func writeShell(argv []string, _ string) (string, error) { return shellquote.Join(argv) }

func writeArgv(argv []string, _ string) (string, error) {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false) // \u003c in a threshold has a way of reaching kubelet as it stands
	err := enc.Encode(argv)
	return strings.TrimSuffix(b.String(), "\n"), err
}

func writeNUL(argv []string, _ string) (string, error) {
	return strings.Join(append(argv, ""), "\x00"), nil
}

func writePowerShell(argv []string, _ string) (string, error) { return winquote.Array(argv) }

func writeWindows(argv []string, program string) (string, error) {
	return winquote.Join(slices.Concat([]string{program}, argv))
}
