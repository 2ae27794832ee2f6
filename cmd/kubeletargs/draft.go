package main

import (
	"io"
	"io/fs"
	"os"
	"strings"
)

// A draft is a text that is read in place of one file's.
type draft struct {
	name string      // of a file of this machine, or "-"
	info fs.FileInfo // by which that file is known under any name; nil for a pipe
	text string
}

// drafts stand in for their files.
type drafts []*draft

// named returns the draft for the file with a name, or nil.
func (all drafts) named(name string) *draft {
	for _, d := range all {
		if d.name == name {
			return d
		}
	}
	return all.of(func() (fs.FileInfo, error) { return os.Stat(name) })
}

// of returns the draft for the file that stat describes, or nil.
func (all drafts) of(stat func() (fs.FileInfo, error)) *draft {
	if len(all) == 0 {
		return nil
	}
	info, err := stat()
	for _, d := range all {
		if err == nil && os.SameFile(info, d.info) { // any fault shows when the file is read
			return d
		}
	}
	return nil
}

// over returns the result of opening a file, with the text of its draft if it has one.
func (all drafts) over(file fs.File, err error) (fs.File, error) {
	if err != nil {
		return file, err
	}
	if d := all.of(file.Stat); d != nil {
		return draftFile{File: file, text: strings.NewReader(d.text)}, nil
	}
	return file, nil
}

type draftFile struct {
	fs.File
	text io.Reader
}

func (f draftFile) Read(p []byte) (int, error) { return f.text.Read(p) }

// A draftedFolder is a folder in which drafts may stand in for files.
type draftedFolder struct {
	machineFS
	drafts drafts
}

func (f draftedFolder) Open(name string) (fs.File, error) {
	return f.drafts.over(f.machineFS.Open(name))
}

// A draftedNode is a node's root in which drafts may stand in for files.
type draftedNode struct {
	nodeFS
	drafts drafts
}

func (n draftedNode) Open(name string) (fs.File, error) { return n.drafts.over(n.nodeFS.Open(name)) }
