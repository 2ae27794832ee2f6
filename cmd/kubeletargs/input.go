package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

// A layer is what one input, or the flags after "--", came to.
type layer struct {
	set    flags.Set      // which remembers its errors
	format formats.Format // if the input named one

	isNode   bool
	words    []kubeletargs.Word // that the node gives its kubelet
	warnings kubeletargs.Problems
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
	return layers, nil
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

func (c *command) readInput(input string) (layer, error) {
	prefix, rest, hasPrefix := strings.Cut(input, ":")
	if hasPrefix && prefix == "node" {
		return readNode(rest)
	}
	var l layer
	file, decode := input, flags.ParseSpec
	format, formatErr := formats.Parse(prefix)
	if hasPrefix && formatErr == nil {
		file, decode, l.format = rest, format.Decode, format
	}
	data, err := c.readFile(file)
	if errors.Is(err, fs.ErrNotExist) && hasPrefix && formatErr != nil {
		err = fmt.Errorf("%w, and %w", err, formatErr)
	}
	if err != nil {
		return l, err
	}
	if file == "-" {
		file = "stdin"
	}
	l.set, _ = decode(file, data)
	return l, nil
}

// readFile reads one byte past the library's limit, for the library to refuse.
func (c *command) readFile(name string) ([]byte, error) {
	if name == "-" {
		return c.readStdin()
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if c.isConfigOut(f) {
		return nil, fmt.Errorf("--config-out would overwrite the input %s", name)
	}
	return io.ReadAll(io.LimitReader(f, kubeletargs.MaxText+1))
}

// readStdin refuses blank input, which is what a failed producer leaves in a pipe.
func (c *command) readStdin() ([]byte, error) {
	if c.stdin == nil {
		return nil, errors.New("standard input can be read only once")
	}
	data, err := io.ReadAll(io.LimitReader(c.stdin, kubeletargs.MaxText+1))
	c.stdin = nil
	if err == nil && len(bytes.Trim(data, " \t\r\n\uFEFF")) == 0 {
		return nil, errors.New("standard input is empty; for a spec with no flags, give {}")
	}
	return data, err
}

func (c *command) isConfigOut(f *os.File) bool {
	in, inErr := f.Stat()
	out, outErr := os.Stat(c.configOut)
	return inErr == nil && outErr == nil && os.SameFile(in, out)
}

func readNode(root string) (layer, error) {
	info, err := os.Stat(root)
	if err != nil {
		return layer{}, err
	}
	if !info.IsDir() {
		return layer{}, fmt.Errorf("%s is not a folder", root)
	}
	node, _ := formats.ReadNode(nodeFS{os.DirFS(root).(fs.StatFS), root}) // the set remembers its errors
	return layer{set: node.Flags, isNode: true, words: node.Words, warnings: node.Warnings}, nil
}

// A nodeFS shows symbolic links, as os.DirFS does only from Go 1.25 on, so that
// they are resolved inside the node's root.
type nodeFS struct {
	fs.StatFS
	root string
}

func (n nodeFS) ReadLink(name string) (string, error) {
	return os.Readlink(filepath.Join(n.root, name))
}

func (n nodeFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(filepath.Join(n.root, name)) }
