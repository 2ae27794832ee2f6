package main

import (
	"io"
	"io/fs"
	"os"
	"strings"
)

// A draft is a text that is read in place of one file's. A nil draft stands in for none.
type draft struct {
	name string // of a file of this machine, or "-"
	text string
}

func (d *draft) isFor(name string) bool {
	return d != nil && (name == d.name || isSameFile(name, d.name))
}

// over returns the result of opening a file, with the draft's text if it is that file.
func (d *draft) over(file fs.File, err error) (fs.File, error) {
	if d == nil || err != nil {
		return file, err
	}
	opened, openedErr := file.Stat()
	own, ownErr := os.Stat(d.name)
	if openedErr != nil || ownErr != nil || !os.SameFile(opened, own) {
		return file, nil //nolint:nilerr // it is another file, whose faults show when it is read
	}
	return draftFile{File: file, text: strings.NewReader(d.text)}, nil
}

type draftFile struct {
	fs.File
	text io.Reader
}

func (f draftFile) Read(p []byte) (int, error) { return f.text.Read(p) }

// A draftedFolder is a folder in which a draft may stand in for one file.
type draftedFolder struct {
	machineFS
	draft *draft
}

func (f draftedFolder) Open(name string) (fs.File, error) {
	return f.draft.over(f.machineFS.Open(name))
}

// A draftedNode is a node's root in which a draft may stand in for one file.
type draftedNode struct {
	nodeFS
	draft *draft
}

func (n draftedNode) Open(name string) (fs.File, error) { return n.draft.over(n.nodeFS.Open(name)) }
