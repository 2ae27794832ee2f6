package main

import (
	"path/filepath"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
)

// readConfigOut reads the file that --config-out names. That comes before the inputs, which may
// include it, so that no change to it can go unseen.
func (c *command) readConfigOut() error {
	path, err := rootsOf(c.inputs).resolve(c.configOut)
	if err == nil {
		c.replaced, err = readOriginal(path)
	}
	return err
}

// renderWithConfigOut moves what it can of the set into --config-out, and prints the flags that remain.
func (c *command) renderWithConfigOut(layers []layer, set flags.Set) (int, error) {
	from, to, err := c.pathsOnNode(layers, mainFileOf(layers, set))
	if err != nil {
		return misuse, err
	}
	var text string
	moved, err := config.At(set, from).SplitConfig(flags.Target(rowOf(c.to).Target(check.Target(c.target))), to)
	if err == nil {
		text, err = c.to.Encode(moved.Flags, c.target)
	}
	problems := slices.Concat(warningsOf(layers), moved.Warnings, kubeletargs.ProblemsOf(err))
	if problems.Err() == nil && !c.force {
		problems = append(problems, lostFrom(c.configOut, c.replaced.data, moved.File)...)
	}
	if code := c.complain(problems); code != fine {
		return code, nil
	}
	if err := c.replaced.replace(moved.File, gainsSecret(c.replaced.data, moved.File)); err != nil {
		return misuse, err
	}
	return c.printRendered(text)
}

// A mainFile is the first config file that a set carries.
type mainFile struct {
	name string // on this machine, or "" if it is no file of its own
	root string // of the node that has it, or ""
}

func mainFileOf(layers []layer, set flags.Set) mainFile {
	names := config.Names(set)
	if names == nil {
		return mainFile{}
	}
	owner := ownerOf(layers, names[0])
	if owner.isNode {
		return mainFile{name: filepath.Join(owner.root, names[0]), root: owner.root}
	}
	return mainFile{name: owner.configFile}
}

// isAt reports whether the file is the one at a path that has no links.
func (m mainFile) isAt(path string) bool {
	if m.root == "" {
		return isSameFile(m.name, path)
	}
	resolved, err := roots{m.root}.resolve(m.name)
	return err == nil && isSameFile(resolved, path)
}

// pathsOnNode returns where the node has the main file, or "" if that is not known,
// and where it will have --config-out, or "" for the path that its flags already give.
func (c *command) pathsOnNode(layers []layer, source mainFile) (from, to string, err error) {
	inPlace := source.isAt(c.replaced.path)
	named, _ := c.merged(layers).Get("config")
	switch {
	case c.configPath != "" && (inPlace || source.name == c.configPath):
		return c.configPath, c.configPath, nil
	case c.configPath != "": // the node's paths are not this machine's
		return "", c.configPath, nil
	case inPlace && named != "":
		return "", "", nil
	}
	nodes := rootsOf(c.inputs)
	if to, err = nodes.pathOnNode(c.configOut); err != nil || source.name == "" || source.name == "-" {
		return "", to, err
	}
	from, err = nodes.pathOnNode(source.name)
	return from, to, err
}
