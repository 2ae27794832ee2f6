package formats

import (
	"encoding/json"
	"slices"
	"strings"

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

func writeWindows(o output) (string, error) {
	return winquote.Join(slices.Concat([]string{o.option}, o.argv()))
}
