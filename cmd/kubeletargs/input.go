package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/find/whole"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/scan"
)

// A layer is what one input, or the flags after "--", came to.
type layer struct {
	set    flags.Set    // which remembers its errors
	target flags.Target // what the input itself says of its kubelet

	template formats.Template // in place of set, for a spec with placeholders

	configFile string // the main config file that the input named
	isFlags    bool   // it named a format, and so asked for the flags that the file holds in it

	isNode   bool
	root     string
	words    []kubeletargs.Word // that the node gives its kubelet
	warnings kubeletargs.Problems

	place       *find.Place        // that the set is of, if there is one
	unknownKeys []kubeletargs.Word // the flags that its installer makes of keys that have placeholders
}

// readInputs returns a layer for each input.
func (c *command) readInputs() ([]layer, error) {
	var layers []layer
	for _, input := range c.inputs {
		l, err := c.readInput(input)
		if err != nil {
			return nil, err
		}
		layers = append(layers, l)
	}
	return layers, c.place.err()
}

// merged returns the layers' sets, with the flags after "--" over them.
func (c *command) merged(layers []layer) flags.Set {
	var sets []flags.Set
	for _, l := range layers {
		sets = append(sets, l.set)
	}
	last, _ := flags.Parse(c.argv) // the set remembers its errors
	return flags.Merge(append(sets, last)...)
}

func warningsOf(layers []layer) kubeletargs.Problems {
	var warnings kubeletargs.Problems
	for _, l := range layers {
		warnings = append(warnings, l.warnings...)
	}
	return warnings
}

// readInput returns the one set of flags that an input gives.
func (c *command) readInput(input string) (layer, error) {
	l, found, err := c.openInput(input)
	if err != nil || found == nil {
		return l, err
	}
	if err := c.place.pick(found); err != nil {
		return layer{}, err
	}
	return c.layerOf(*found), nil
}

// hasPrefix reports whether an input says what it is before a colon.
func hasPrefix(input string) bool {
	prefix, _, hasColon := cutPrefix(input)
	_, formatErr := formats.Parse(prefix)
	return hasColon && (prefix == "node" || prefix == "config" || formatErr == nil)
}

// A finding is what an input holds that may have any number of places.
type finding struct {
	find.Result
	isFolder  bool
	hasFormat bool // the input named one, and so asked for the flags that the file holds in it
}

// openInput returns an input's layer or, if it may hold many places, what is found in it.
func (c *command) openInput(input string) (layer, *finding, error) {
	prefix, rest, hasColon := cutPrefix(input)
	if hasColon && prefix == "node" {
		l, err := c.readNode(rest)
		return l, nil, err
	}
	if hasColon && prefix == "config" {
		l, err := c.readConfig(rest)
		return l, nil, err
	}

	file := input
	options := find.Options{Release: c.target.Version, OnlyJudges: c.name == "check" && !c.merge || c.name == "upgrade"}
	_, formatErr := formats.Parse(prefix)
	if hasColon && formatErr == nil {
		file, options.Format = rest, prefix
	}
	if c.name != "render" && options.Format == "" { // which keeps placeholders for its output
		options.Fills = source.SyntaxOf(hole.Kinds(c.placeholders))
	}
	if c.skipUnrelated && options.Format == "" {
		options.SkipsUnrelated, options.LeavesOut = true, c.policy.LeavesOut(".")
	}
	info, statErr := os.Stat(file)
	exists := file != "-" && statErr == nil
	if exists && info.IsDir() && options.Format == "" {
		options.Folder, options.LeavesOut = filepath.ToSlash(file), c.policy.LeavesOut(file)
		return layer{}, &finding{Result: whole.Finder().In(draftedFolder{machineFS(file), c.drafts}, ".", options), isFolder: true}, nil
	}
	if exists && isSameFile(file, c.replaced.path) {
		return layer{}, nil, fmt.Errorf("--config-out would overwrite the input %s; to move flags into it, give it as config:%[1]s", file)
	}

	data, err := c.readFile(file)
	if errors.Is(err, fs.ErrNotExist) && hasColon && formatErr != nil {
		err = fmt.Errorf("%w, and %w", err, formatErr)
	}
	if err != nil {
		return layer{}, nil, err
	}
	if file == "-" {
		file = "stdin"
	}
	found := finding{hasFormat: options.Format != ""}
	switch {
	case c.name == "render" && c.placeholders != 0 && !found.hasFormat:
		template, _ := formats.ParseSpecTemplate(file, data, c.placeholders) // the template remembers its errors
		return layer{template: template}, nil, nil
	case c.name == "render" && c.placeholders != 0 && rowOf(formats.Format(options.Format)).ParseTemplate != nil:
		template, _ := formats.Format(options.Format).DecodeTemplate(file, data, c.placeholders)
		return layer{template: template}, nil, nil
	case exists && info.Mode().IsRegular(): // which may have drop-ins beside it
		options.Folder = filepath.ToSlash(filepath.Dir(file))
		found.Result = whole.Finder().In(draftedFolder{machineFS(filepath.Dir(file)), c.drafts}, filepath.Base(file), options)
	default:
		found.Result = whole.Finder().InText(file, data, options)
	}
	return layer{}, &found, nil
}

// readFile reads one byte past the library's limit, for the library to refuse.
func (c *command) readFile(name string) ([]byte, error) {
	if d := c.drafts.named(name); d != nil {
		return []byte(d.text), nil
	}
	if name == "-" {
		return c.readStdin()
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return readPipe(f, name)
	}
	return io.ReadAll(io.LimitReader(f, scan.MaxFile+1))
}

func (c *command) readStdin() ([]byte, error) {
	stdin := c.stdin
	if stdin == nil {
		return nil, errors.New("standard input can be read only once")
	}
	c.stdin = nil
	return readPipe(stdin, "standard input")
}

// readPipe refuses blank input, or only the marks between YAML documents, which is what a failed producer leaves.
func readPipe(pipe io.Reader, name string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(pipe, scan.MaxFile+1))
	if err == nil && len(bytes.Trim(data, " \t\r\n\uFEFF-")) == 0 {
		return nil, fmt.Errorf("%s is empty; for a spec with no flags, give {}", name)
	}
	return data, err
}

func isSameFile(one, other string) bool {
	a, aErr := os.Stat(one)
	b, bErr := os.Stat(other)
	return aErr == nil && bErr == nil && os.SameFile(a, b)
}

func (c *command) readConfig(file string) (layer, error) {
	data, err := c.readFile(file)
	if err != nil {
		return layer{}, err
	}
	l := layer{configFile: file}
	if file == "-" {
		file = "stdin"
	}
	set, _ := config.Parse(file, data) // the set remembers its errors
	l.set = config.At(set, file)
	return l, nil
}

func (c *command) readNode(root string) (layer, error) {
	info, err := os.Stat(root)
	if err != nil {
		return layer{}, err
	}
	if !info.IsDir() {
		return layer{}, fmt.Errorf("%s is not a folder", root)
	}
	node, _ := formats.ReadNode(draftedNode{openNode(root), c.drafts}) // the set remembers its errors
	l := layer{set: node.Flags, isNode: true, root: root, words: node.Words, warnings: node.Warnings}
	l.target.Partial = node.Partial
	return l, nil
}
