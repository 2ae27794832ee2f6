package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

func exitCode(problems kubeletargs.Problems) int {
	switch err := problems.Err(); {
	case err == nil:
		return fine
	case errors.Is(err, kubeletargs.InvalidTarget), errors.Is(err, kubeletargs.Unreadable):
		return misuse
	}
	return problem
}

// list returns the arguments that a node's kubelet gets, each with its place.
func list(words []kubeletargs.Word) string {
	var b strings.Builder
	for i, w := range words {
		if i == 0 {
			b.WriteString("kubelet gets:\n")
		}
		fmt.Fprintf(&b, "    %q  (%s:%d)\n", w.Text, w.File, w.Line)
	}
	return b.String()
}

// describe returns each problem, with a mark under its fault.
func describe(problems kubeletargs.Problems) string {
	var b strings.Builder
	for _, p := range problems {
		severity := "error"
		if p.Warning {
			severity = "warning"
		}
		fmt.Fprintf(&b, "%s[%s]: %v\n", severity, p.Code, p)
		if excerpt := p.Excerpt(); excerpt != "" {
			b.WriteString("    " + strings.ReplaceAll(excerpt, "\n", "\n    ") + "\n")
		}
	}
	return b.String()
}

type jsonProblem struct {
	kubeletargs.Problem
	Message string `json:"message"`
}

func forJSON(problems kubeletargs.Problems) []jsonProblem {
	list := make([]jsonProblem, len(problems))
	for i, p := range problems {
		list[i] = jsonProblem{p, p.Error()}
	}
	return list
}

func (c *command) printJSON(v any) error {
	enc := json.NewEncoder(c.stdout)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}
