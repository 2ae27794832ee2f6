package bare

import (
	"encoding/json"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// This file holds the formats that are argv under one layer of quoting.

func writeShell(o installer.Output) (string, error) { return shellquote.Join(o.Argv()) }

// parseShell reads words for a POSIX shell, with or without the program.
func parseShell(text, _ string) installer.Reading {
	argv, err := shellquote.Split(text)
	if err != nil {
		return installer.Failed(err)
	}
	words := installer.Locate(argv, text)
	assignments := 0
	for assignments < len(words) && installer.IsAssignment(words[assignments].Text) {
		assignments++
	}
	if args, ok := installer.KubeletArguments(words[assignments:]); ok {
		return installer.Behind(words, args)
	}
	return installer.Reading{Words: words}
}

// readWords reads a command that starts kubelet. Anything else is all arguments, so that a word without its dashes is reported as stray.
func readWords(words []kubeletargs.Word) installer.Reading {
	if args, ok := installer.KubeletArguments(words); ok {
		return installer.Behind(words, args)
	}
	return installer.Reading{Words: words}
}

func writeArgv(o installer.Output) (string, error) {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false) // \u003c in a threshold has a way of reaching kubelet as it stands
	err := enc.Encode(o.Argv())
	return strings.TrimSuffix(b.String(), "\n"), err
}

// parseArgv reads a JSON array of arguments, with or without the program.
func parseArgv(text, _ string) installer.Reading {
	array, err := document.ParseJSON([]byte(text))
	if err != nil {
		return installer.Failed(err)
	}
	var r report.Report
	var words []kubeletargs.Word
	if array.Is(&r, document.List) {
		words = installer.StringsIn(array, &r)
	}
	reading := readWords(words)
	reading.Problems = r.Problems()
	return reading
}

func writeNUL(o installer.Output) (string, error) {
	return strings.Join(append(o.Argv(), ""), "\x00"), nil
}

// parseNUL reads arguments that each end in a NUL byte, with or without the program.
func parseNUL(text, _ string) installer.Reading {
	if text == "" {
		return installer.Reading{}
	}
	argv := strings.Split(strings.TrimSuffix(text, "\x00"), "\x00")
	return readWords(installer.Locate(argv, ""))
}

func writePowerShell(o installer.Output) (string, error) { return windows.Array(o.Argv()) }

// parsePowerShell reads a PowerShell array of arguments.
func parsePowerShell(text, _ string) installer.Reading {
	argv, err := windows.ParseArray(text)
	return installer.Reading{Words: installer.Locate(argv, text), Problems: kubeletargs.ProblemsOf(err)}
}
