package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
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

	var config flags.Config
	var problems kubeletargs.Problems
	if c.configOut == "" {
		problems = c.to.Check(set, c.target)
	} else {
		path, err := filepath.Abs(c.configOut)
		if err != nil {
			return misuse, err
		}
		config, err = set.SplitConfig(c.to.Target(c.target), cmp.Or(c.configPath, path))
		set = config.Flags
		problems = slices.Concat(config.Warnings, kubeletargs.ProblemsOf(err))
	}
	var text string
	if problems.Err() == nil {
		text, err = c.to.Encode(set, c.target)
		problems = append(problems, kubeletargs.ProblemsOf(err)...)
	}
	if problems.Err() == nil && c.configOut != "" && !c.force {
		lost, err := lostFrom(c.configOut, config.File)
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
		if err := writeWhole(c.configOut, config.File, holdsSecret(config.File)); err != nil {
			return misuse, err
		}
	}
	if c.to != formats.NUL && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return c.print(text)
}
