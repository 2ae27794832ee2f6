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
	set = flags.Merge(set, c.leftOut(layers, set))

	var moved flags.Config
	var text string
	var problems kubeletargs.Problems
	source := mainFileOf(layers, set)
	if c.configOut == "" {
		text, problems, err = c.to.Render(set, c.target)
		problems = slices.Concat(kubeletargs.ProblemsOf(err), problems)
	} else {
		from, to, err := c.pathsOnNode(layers, source)
		if err != nil {
			return misuse, err
		}
		moved, err = config.At(set, from).SplitConfig(c.to.Target(c.target), to)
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
		problems = append(problems, p)
	}
	set, _ := flags.ParseWords(nil, problems...) // the set remembers its errors
	return set
}

const orWaive = "or give --waive dropped if kubelet gets them another way"

// ownerOf returns the first layer that carries the named config file.
func ownerOf(layers []layer, name string) layer {
	for _, l := range layers {
		if slices.Contains(config.Names(l.set), name) {
			return l
		}
	}
	return layer{}
}

// mainFileOf returns where the first config file that the set carries lies on this machine, or "".
func mainFileOf(layers []layer, set flags.Set) string {
	names := config.Names(set)
	if names == nil {
		return ""
	}
	owner := ownerOf(layers, names[0])
	if owner.isNode {
		return filepath.Join(owner.root, names[0])
	}
	return owner.configFile
}

// pathsOnNode returns where the node has the main file that was read from source, or "" if that is not known,
// and where it will have --config-out, or "" for the path that its flags already give.
func (c *command) pathsOnNode(layers []layer, source string) (from, to string, err error) {
	inPlace := isSameFile(source, c.configOut)
	named, _ := c.merged(layers).Get("config")
	switch {
	case c.configPath != "" && (inPlace || source == c.configPath):
		return c.configPath, c.configPath, nil
	case c.configPath != "": // the node's paths are not this machine's
		return "", c.configPath, nil
	case inPlace && named != "":
		return "", "", nil
	}
	if to, err = pathOnNode(layers, c.configOut); err != nil || source == "" || source == "-" {
		return "", to, err
	}
	from, err = pathOnNode(layers, source)
	return from, to, err
}

// pathOnNode returns the absolute path of a file of this machine. Within a node's root, it is as the node sees it.
func pathOnNode(layers []layer, file string) (string, error) {
	abs, err := filepath.Abs(file)
	for _, l := range layers {
		root, _ := filepath.Abs(l.root) // which fails only as the line above does
		if within, relErr := filepath.Rel(root, abs); l.isNode && relErr == nil && filepath.IsLocal(within) {
			return "/" + filepath.ToSlash(within), err
		}
	}
	return abs, err
}
