package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

// render merges the inputs and writes them in a format. That format alone decides
// how they are judged, whichever formats they were read from.
func (c *command) render() (int, error) {
	if c.placeholders != 0 {
		return c.renderTemplate()
	}
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	set := c.merged(layers)

	var moved flags.Config
	var text string
	var problems kubeletargs.Problems
	source := mainFileOf(layers, set)
	if c.configOut == "" {
		text, problems, err = c.to.Render(set, c.target)
		problems = slices.Concat(kubeletargs.ProblemsOf(err), problems, leftOut(layers))
	} else {
		path, err := c.pathOnNode(layers, source)
		if err != nil {
			return misuse, err
		}
		moved, err = config.Move(set, c.to.Target(c.target), path)
		if err == nil {
			text, err = c.to.Encode(moved.Flags, c.target)
		}
		problems = slices.Concat(moved.Warnings, kubeletargs.ProblemsOf(err))
	}
	if problems.Err() == nil && c.configOut != "" && !c.force && !isSameFile(source, c.configOut) {
		lost, err := lostFrom(c.configOut, moved.File)
		if err != nil {
			return misuse, err
		}
		problems = append(problems, lost...)
	}
	problems = slices.Concat(warningsOf(layers), problems)
	fmt.Fprint(c.stderr, describe(problems))
	if code := exitCode(problems); code != fine {
		return code, nil
	}

	if c.configOut != "" {
		if err := writeWhole(c.configOut, moved.File, holdsSecret(moved.File)); err != nil {
			return misuse, err
		}
	}
	if c.to != formats.NUL && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return c.print(text)
}

// leftOut warns of config fields that an input gave, and that no output of flags holds. A node's stay in its files.
func leftOut(layers []layer) kubeletargs.Problems {
	var warnings kubeletargs.Problems
	for _, l := range layers {
		if names := config.Names(l.set); names != nil && !l.isNode {
			warnings = append(warnings, kubeletargs.Problem{
				Code: kubeletargs.Unused, Warning: true, Source: kubeletargs.Source{File: names[0]},
				Cause: "its config fields are not in the output, which holds only flags",
			})
		}
	}
	return warnings
}

// mainFileOf returns where the first config file that the set carries lies on this machine, or "".
func mainFileOf(layers []layer, set flags.Set) string {
	names := config.Names(set)
	for _, l := range layers {
		own := config.Names(l.set)
		switch {
		case names == nil || own == nil || own[0] != names[0]:
		case l.isNode:
			return filepath.Join(l.root, names[0])
		default:
			return l.configFile
		}
	}
	return ""
}

// pathOnNode returns the path at which kubelet will find --config-out, or "" for that which its flags already give.
func (c *command) pathOnNode(layers []layer, source string) (string, error) {
	if c.configPath != "" {
		return c.configPath, nil
	}
	if path, _ := c.merged(layers).Get("config"); path != "" && isSameFile(source, c.configOut) {
		return "", nil
	}
	out, err := filepath.Abs(c.configOut)
	for _, l := range layers {
		root, _ := filepath.Abs(l.root) // which fails only as the line above does
		if within, relErr := filepath.Rel(root, out); l.isNode && relErr == nil && filepath.IsLocal(within) {
			return "/" + filepath.ToSlash(within), err
		}
	}
	return out, err
}
