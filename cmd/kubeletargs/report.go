package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
)

func (c *command) check() (int, error) {
	r, err := c.read()
	if err != nil {
		return misuse, err
	}
	problems := slices.Concat(r.warnings, flags.Merge(r.layers...).Check(r.target))
	if c.json {
		return exitCode(problems), c.printJSON(struct {
			OK       bool               `json:"ok"`
			Argv     []kubeletargs.Word `json:"argv,omitempty"`
			Problems []jsonProblem      `json:"problems"`
		}{problems.Err() == nil, r.words, forJSON(problems)})
	}
	text := list(r.words) + describe(problems)
	if problems.Err() == nil {
		text += "ok\n"
	}
	_, err = c.print(text)
	return exitCode(problems), err
}

func (c *command) diff() (int, error) {
	r, err := c.read()
	if err != nil {
		return misuse, err
	}
	if problems := kubeletargs.ProblemsOf(flags.Merge(r.layers...).Err()); problems != nil {
		fmt.Fprint(c.stderr, describe(problems))
		return exitCode(problems), nil
	}
	changes := flags.Diff(r.layers[0], r.layers[1])
	if c.json {
		err = c.printJSON(append(flags.Changes{}, changes...))
	} else {
		_, err = c.print(changes.String())
	}
	if len(changes) > 0 {
		return problem, err
	}
	return fine, err
}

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
