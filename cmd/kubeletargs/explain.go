package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/kubeletargs/kubeletargs/config"
)

// explain merges the inputs, and shows each setting that they give: its value, its place and what it overrode.
func (c *command) explain() (int, error) {
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	effective := config.Resolve(c.merged(layers), c.targetOf(layers))
	problems := withoutRepeats(slices.Concat(warningsOf(layers), effective.Problems))
	code := exitCode(problems)
	if c.json {
		return code, c.printJSON(struct {
			OK            bool             `json:"ok"`
			Release       string           `json:"release"`
			Settings      []config.Setting `json:"settings"`
			Configuration map[string]any   `json:"configuration,omitempty"`
			Problems      []jsonProblem    `json:"problems"`
		}{
			OK:            code == fine,
			Release:       effective.Release,
			Settings:      append([]config.Setting{}, effective.Settings()...),
			Configuration: effective.Configuration(),
			Problems:      forJSON(problems),
		})
	}
	heading := "kubelet " + effective.Release + " ends up with:\n"
	_, err = c.print(heading + listSettings(effective.Settings()) + describe(problems))
	return code, err
}

// listSettings returns a line for each value, with its place before it.
func listSettings(settings []config.Setting) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, s := range settings {
		for _, v := range s.Values {
			fmt.Fprintf(w, "    %s\t%s\n", placeOf(v), spell(s, v))
		}
		for _, v := range s.Overrode {
			fmt.Fprintf(w, "    %s\t    overridden: %s\n", placeOf(v), spell(s, v))
		}
	}
	w.Flush() // a strings.Builder cannot fail
	return b.String()
}

func placeOf(v config.Value) string {
	switch {
	case v.From == config.FromDefault:
		return "(default)"
	case v.File == "":
		return "(command line)"
	case v.Line == 0:
		return printable(v.File)
	}
	return printable(v.File) + ":" + strconv.Itoa(v.Line)
}

// spell returns a value under the name by which it was given.
func spell(s config.Setting, v config.Value) string {
	name, separator := s.Field, ": "
	if v.From == config.FromFlag {
		name, separator = "--"+s.Flag, "="
	}
	switch {
	case v.Key == "":
		return name + separator + printable(v.Text)
	case v.Text == "":
		return name + " " + printable(v.Key)
	}
	return name + " " + printable(v.Key) + separator + printable(v.Text)
}

// printable puts in quotes what would otherwise be invisible, or would reach the terminal.
func printable(text string) string {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
