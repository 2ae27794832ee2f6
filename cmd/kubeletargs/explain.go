package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// explain merges the inputs, and shows each setting that they or their installer give:
// its value, its place and what it overrode.
func (c *command) explain() (int, error) {
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	target := c.targetOf(layers)
	effective := config.Resolve(c.merged(layers), target)
	problems := c.settled(slices.Concat(warningsOf(layers), effective.Problems))
	code := exitCode(problems)
	if c.json {
		return code, c.printJSON(struct {
			OK            bool             `json:"ok"`
			Release       string           `json:"release"`
			Settings      []config.Setting `json:"settings"`
			Configuration map[string]any   `json:"configuration,omitempty"`
			Unknown       []string         `json:"unknown,omitempty"`
			Problems      []jsonProblem    `json:"problems"`
		}{
			OK:            code == fine,
			Release:       effective.Release,
			Settings:      append([]config.Setting{}, effective.Settings()...),
			Configuration: effective.Configuration(),
			Unknown:       effective.Unknown(),
			Problems:      forJSON(problems),
		})
	}
	heading := []string{"kubelet " + effective.Release + " ends up with:"}
	if target.Version == "" && effective.Release != kubelet.ReleaseName(kubelet.Newest) {
		why := "no release is named, and those after " + effective.Release + " find more errors"
		heading = slices.Insert(heading, 0, why+"; --kubelet-version picks one")
	}
	return code, printLines(c.stdout, slices.Concat(heading, listSettings(effective.Settings()), describe(problems))...)
}

// listSettings returns a line for each value, with its place before it.
func listSettings(settings []config.Setting) []string {
	width := 0
	for _, s := range settings {
		for _, v := range slices.Concat(s.Values, s.Overrode) {
			width = max(width, utf8.RuneCountInString(placeOf(v)))
		}
	}
	var lines []string
	for _, s := range settings {
		for _, v := range s.Values {
			lines = append(lines, fmt.Sprintf("    %-*s  %s", width, placeOf(v), spell(s, v)))
		}
		for _, v := range s.Overrode {
			lines = append(lines, fmt.Sprintf("    %-*s      overridden: %s", width, placeOf(v), spell(s, v)))
		}
	}
	return lines
}

func placeOf(v config.Value) string {
	switch {
	case v.From == config.FromDefault:
		return "(default)"
	case v.From == config.FromInstaller:
		return "(" + v.Installer + ")"
	case v.File == "":
		return "(command line)"
	case v.Line == 0:
		return printable(v.File)
	}
	return printable(v.File) + ":" + strconv.Itoa(v.Line)
}

// unknownValue stands for a value that an installer works out on the node.
const unknownValue = "(unknown)"

// spell returns a value under the name by which it was given.
func spell(s config.Setting, v config.Value) string {
	name, separator := s.Field, ": "
	if v.From == config.FromFlag || v.AsFlag {
		name, separator = "--"+s.Flag, "="
	}
	switch {
	case v.Unknown && v.Key == "":
		return name + separator + unknownValue
	case v.Unknown:
		return name + " " + printable(v.Key) + separator + unknownValue
	case v.Key == "":
		return name + separator + printable(v.Text)
	case v.Text == "":
		return name + " " + printable(v.Key)
	}
	return name + " " + printable(v.Key) + separator + printable(v.Text)
}

// printable puts in quotes a text whose ends would otherwise be unclear.
func printable(text string) string {
	if text == "" || strings.Contains(text, " ") || chars.Escape(text) != text {
		return strconv.Quote(text)
	}
	return text
}
