package main

import (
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

// A reading is what the inputs came to.
type reading struct {
	layers   []flags.Set
	warnings kubeletargs.Problems // errors travel in the layers
	target   flags.Target
	hasNode  bool
	words    []kubeletargs.Word // that the node gives its kubelet
}

func (c *command) read() (reading, error) {
	r := reading{target: c.target}
	for _, input := range c.inputs {
		if err := c.readInput(input, &r); err != nil {
			return r, err
		}
	}
	if c.argv != nil {
		set, _ := flags.Parse(c.argv) // the set remembers its errors
		r.layers = append(r.layers, set)
	}
	if r.hasNode {
		r.target.Partial = c.target.Partial // a node's flags are all there is
	}
	return r, nil
}

func (c *command) readInput(input string, r *reading) error {
	prefix, file, hasPrefix := strings.Cut(input, ":")
	if hasPrefix && prefix == "node" {
		return readNode(file, r)
	}
	decode := flags.ParseSpec
	format, formatErr := formats.Parse(prefix)
	if hasPrefix && formatErr == nil {
		decode, r.target = format.Decode, format.Target(r.target)
	} else {
		file = input
	}
	data, err := c.readFile(file)
	if errors.Is(err, fs.ErrNotExist) && hasPrefix && formatErr != nil {
		err = fmt.Errorf("%w, and %w", err, formatErr)
	}
	if err != nil {
		return err
	}
	if file == "-" {
		file = "stdin"
	}
	set, _ := decode(file, data) // the set remembers its errors
	r.layers = append(r.layers, set)
	return nil
}

// readFile reads one byte past the library's limit, for the library to refuse.
func (c *command) readFile(name string) ([]byte, error) {
	in := c.stdin
	if name == "-" {
		if c.stdin = nil; in == nil {
			return nil, errors.New("standard input can be read only once")
		}
	} else {
		f, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		if c.isConfigOut(f) {
			return nil, fmt.Errorf("--config-out would overwrite the input %s", name)
		}
		in = f
	}
	return io.ReadAll(io.LimitReader(in, kubeletargs.MaxText+1))
}

func (c *command) isConfigOut(f *os.File) bool {
	in, inErr := f.Stat()
	out, outErr := os.Stat(c.configOut)
	return inErr == nil && outErr == nil && os.SameFile(in, out)
}

func readNode(root string, r *reading) error {
	if info, err := os.Stat(root); err != nil {
		return err
	} else if !info.IsDir() {
		return fmt.Errorf("%s is not a folder", root)
	}
	node, _ := formats.ReadNode(nodeFS{os.DirFS(root).(fs.StatFS), root}) // the set remembers its errors
	r.layers, r.hasNode = append(r.layers, node.Flags), true
	r.warnings, r.words = append(r.warnings, node.Warnings...), append(r.words, node.Words...)
	return nil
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
