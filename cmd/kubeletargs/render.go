package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/check"
)

// render merges the inputs and writes them in a format. That format alone decides
// how they are judged, whichever formats they were read from.
func (c *command) render() (int, error) {
	if c.placeholders != 0 {
		return c.renderTemplate()
	}
	if c.configOut != "" {
		if err := c.readConfigOut(); err != nil {
			return misuse, err
		}
	}
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	if slices.ContainsFunc(layers, layer.isRunning) {
		return misuse, errors.New("render takes no /configz answer, which lacks kubelet's flags; check, explain and diff do")
	}
	layers = forFormat(layers, c.to)
	set := c.merged(layers)
	set = flags.Merge(set, c.leftOut(layers, set))
	if c.configOut != "" {
		return c.renderWithConfigOut(layers, set)
	}
	text, warnings, err := c.to.Render(set, c.target)
	if code := c.complain(slices.Concat(warningsOf(layers), kubeletargs.ProblemsOf(err), warnings)); code != fine {
		return code, nil
	}
	return c.printRendered(text)
}

// printRendered prints a format's text. It is for a program to read, so nothing in it is escaped.
func (c *command) printRendered(text string) (int, error) {
	if c.to != formats.NUL && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return c.print(text)
}

// leftOut returns a set with no flags, and a problem for each input whose config fields would not reach
// kubelet with the output, which is a set or a template. As a set's, the problems are subject to waivers.
func (c *command) leftOut(layers []layer, output fmt.Stringer) flags.Set {
	gives := func(flag string) bool {
		return slices.ContainsFunc(strings.Split(output.String(), "\n"), func(arg string) bool {
			value, isFlag := strings.CutPrefix(arg, flag+"=")
			return isFlag && value != ""
		})
	}
	const cause = "its config fields are not in the output, which holds only flags"
	var problems kubeletargs.Problems
	for i, name := range config.Names(c.merged(layers)) {
		owner := ownerOf(layers, name)
		p := kubeletargs.Problem{Code: kubeletargs.Dropped, Strict: true, Source: kubeletargs.Source{File: name}}
		orWaive := "or give " + waiveOption(p) + " if kubelet gets them another way"
		switch isMain := i == 0; {
		case owner.isNode: // its fields stay in its files
			continue
		case owner.isFlags:
			p = kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: p.Source, Cause: cause}
		case isMain && c.configOut == "" && !gives("--config") && owner.configFile == "": // it lies within another file
			p.Cause = cause + "; save them as a KubeletConfiguration of their own, " + orWaive
		case isMain && c.configOut == "" && !gives("--config"):
			p.Cause = cause + "; write them with --config-out, name the file with --config after --, " + orWaive
		case !isMain && !gives("--config-dir"):
			p.Cause = "a second config file is a drop-in, and its fields are not in the output; " +
				"name its folder with --config-dir after --, " + orWaive
		default:
			continue
		}
		if check.Target(c.target).Waives(p) {
			p.Cause = cause // with no advice to give the waiver that was given
		}
		problems = append(problems, p)
	}
	return setWith(problems)
}

// ownerOf returns the first layer that carries the named config file.
func ownerOf(layers []layer, name string) layer {
	for _, l := range layers {
		if slices.Contains(config.Names(l.set), name) {
			return l
		}
	}
	return layer{}
}
