package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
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

// printLines is how all text for people is printed. It escapes each line, so that no
// file's name or other foreign text in it can start another line, or steer a terminal.
func printLines(w io.Writer, lines ...string) error {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(chars.Escape(line) + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// complain prints problems on standard error, and returns their exit code.
func (c *command) complain(problems kubeletargs.Problems) int {
	problems = c.settled(problems)
	lines := describe(problems)
	unknowns := slices.DeleteFunc(slices.Clone(problems), func(p kubeletargs.Problem) bool {
		return p.Warning || !p.Strict || p.Code != kubeletargs.Unresolved
	})
	if len(unknowns) > 0 {
		lines = append(lines, "to go on without what is not known, give "+waiveOption(unknowns...))
	}
	_ = printLines(c.stderr, lines...) // there is nowhere else to say it
	return exitCode(problems)
}

// listWords returns the arguments that a node's kubelet gets, each with its place.
func listWords(words []kubeletargs.Word) []string {
	if len(words) == 0 {
		return nil
	}
	lines := []string{"kubelet gets:"}
	for _, w := range words {
		lines = append(lines, fmt.Sprintf("    %q  (%s:%d)", w.Text, w.File, w.Line))
	}
	return lines
}

// describe returns each problem, with a mark under its fault.
func describe(problems kubeletargs.Problems) []string {
	var lines []string
	for _, p := range problems {
		severity := "error"
		if p.Warning {
			severity = "warning"
		}
		line := fmt.Sprintf("%s[%s]: %v", severity, p.Code, p)
		if p.Waived {
			line += " (waived)"
		}
		lines = append(lines, line)
		if text, mark, hasText := strings.Cut(p.Excerpt(), "\n"); hasText {
			lines = append(lines, "    "+text, "    "+mark)
		}
	}
	return lines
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
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		return err
	}
	_, err := c.print(escapeJSON(b.String()))
	return err
}

// escapeJSON escapes what encoding/json leaves raw within a string though it is not
// printable, such as U+009B, which starts a terminal's commands. The values stay the same.
func escapeJSON(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\n' || strconv.IsPrint(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
