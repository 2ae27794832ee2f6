package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

// outputs holds each way to print a verdict, by its name after --output.
var outputs = map[string]func(c *command, v verdict) error{
	"text":   (*command).printText,
	"json":   (*command).printVerdictJSON,
	"github": (*command).printAnnotations,
	"sarif":  (*command).printSARIF,
}

func (c *command) printText(v verdict) error {
	return printLines(c.stdout, slices.Concat(listWords(v.words), listPlaces(v.places), describe(v.problems), v.summary())...)
}

func (c *command) printVerdictJSON(v verdict) error {
	return c.printJSON(struct {
		OK       bool               `json:"ok"`
		Argv     []kubeletargs.Word `json:"argv,omitempty"`
		Judged   []judged           `json:"judged,omitempty"`
		LeftOut  []string           `json:"leftOut,omitempty"`
		Problems []jsonProblem      `json:"problems"`
	}{v.code == fine, v.words, v.places, v.leftOut, forJSON(v.problems)})
}

// As the escapeData and escapeProperty of GitHub's actions/toolkit.
var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// printAnnotations prints a workflow command for each problem, which GitHub Actions shows at its line, and then the outcome.
func (c *command) printAnnotations(v verdict) error {
	var lines []string
	for _, p := range v.problems {
		var place string
		if p.File != "" {
			place = "file=" + escapeProperty.Replace(filepath.ToSlash(p.File)) + ","
		}
		if p.File != "" && p.Line > 0 {
			place += fmt.Sprintf("line=%d,", p.Line)
		}
		lines = append(lines, fmt.Sprintf("::%s %stitle=%s::%s", levelOf(p, "notice"), place, p.Code, escapeMessage.Replace(p.Error())))
	}
	// A remedy may name a file, and the runner also takes "##[" anywhere in a plain line for a command.
	remedy := v.remedy()
	for _, line := range remedy {
		lines = append(lines, "::error title=strict::"+escapeMessage.Replace(line))
	}
	return printLines(c.stdout, append(lines, v.summary()[len(remedy):]...)...)
}

// levelOf returns "error", "warning", or the given word for a problem that was waived.
func levelOf(p kubeletargs.Problem, waived string) string {
	switch {
	case p.Waived:
		return waived
	case p.Warning:
		return "warning"
	}
	return "error"
}
