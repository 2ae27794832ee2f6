package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/policy"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const (
	optionsFileName = ".kubeletargs.yaml"
	misspelt        = ".kubeletargs.yml"
)

// An optionsFile is what a repository keeps for the commands that judge it.
type optionsFile struct {
	version      string
	placeholders formats.Placeholders
	policy       policy.Policy
}

// readOptionsFile reads the file in the current folder, or the nearest above it. If there is none, it has no options.
func (c *command) readOptionsFile() (optionsFile, error) {
	current, err := os.Getwd()
	if err != nil {
		return optionsFile{}, err
	}
	for folder := current; ; folder = filepath.Dir(folder) {
		name := pathsFrom(current, current)(filepath.Join(folder, optionsFileName))
		data, err := c.readFile(filepath.Join(folder, optionsFileName))
		switch {
		case err == nil:
			file, err := parseOptionsFile(name, data)
			file.policy.PathOf = pathsFrom(folder, current)
			return file, err
		case !errors.Is(err, fs.ErrNotExist):
			return optionsFile{}, err
		case exists(filepath.Join(folder, misspelt)):
			return optionsFile{}, fmt.Errorf("%s is not read; rename it to %s", filepath.Join(folder, misspelt), optionsFileName)
		case folder == filepath.Dir(folder):
			return optionsFile{policy: policy.Policy{PathOf: pathsFrom(current, current)}}, nil
		}
	}
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// pathsFrom returns a function that gives the path from a folder to a file that is named from the current one.
func pathsFrom(folder, current string) func(name string) string {
	return func(name string) string {
		if !filepath.IsAbs(name) {
			name = filepath.Join(current, name)
		}
		if relative, err := filepath.Rel(folder, name); err == nil { // which fails only across drives
			name = relative
		}
		return filepath.ToSlash(name)
	}
}

func parseOptionsFile(name string, data []byte) (optionsFile, error) {
	var file optionsFile
	var r report.Report
	root, err := document.ParseOneYAML(source.Decode(string(data)))
	root.File = name
	if r.AddErr(err, root.Source); err != nil || !root.Is(&r, document.Map, document.Null) {
		return file, r.Err()
	}
	for field := range root.Fields(&r, "kubeletVersion", "placeholders", "exclude", "waive") {
		if field.Key == "kubeletVersion" {
			file.version = checked(field, &r, func(version string) error {
				_, err := kubelet.ParseRelease(version)
				return err
			})
			continue
		}
		if !field.Is(&r, document.List, document.Null) {
			continue
		}
		for item := range field.Items(&r) {
			file.add(field.Key, item, &r)
		}
	}
	return file, r.Err()
}

// add adds an item of the list under a key.
func (f *optionsFile) add(key string, item document.Node, r *report.Report) {
	switch key {
	case "placeholders":
		checked(item, r, func(name string) error {
			kinds, err := parsePlaceholders([]string{name})
			f.placeholders |= kinds
			return err
		})
	case "exclude":
		f.policy.Exclude = append(f.policy.Exclude, globIn(item, r))
	case "waive":
		if item.Is(r, document.Map) {
			f.policy.Waivers = append(f.policy.Waivers, waiverIn(item, r))
		}
	}
}

func waiverIn(item document.Node, r *report.Report) policy.Waiver {
	waiver := policy.Waiver{At: kubeletargs.Source{File: item.File, Line: item.Line}}
	var name string
	for field := range item.Fields(r, "code", "name", "path", "reason") {
		switch field.Key {
		case "path":
			waiver.Path = globIn(field, r)
		case "name":
			name = "=" + checked(field, r, nil)
		}
	}
	code := item.Get("code")
	if code.Kind == document.Null {
		r.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: item.Source, Cause: "a waiver needs a code"})
		return waiver
	}
	checked(code, r, func(text string) error {
		waiver.Code = kubeletargs.Code(text + name)
		return checkWaiver(waiver.Code)
	})
	return waiver
}

func globIn(n document.Node, r *report.Report) policy.Glob {
	return policy.Glob(checked(n, r, func(text string) error { return policy.Glob(text).Check() }))
}

// checked returns the text of a single value as it was typed, and reports at its place what check, which may be nil, refuses.
func checked(n document.Node, r *report.Report, check func(string) error) string {
	if !n.Is(r, document.Scalar) || check == nil {
		return n.Text
	}
	if err := check(n.Text); err != nil {
		r.Add(kubeletargs.Problem{Code: kubeletargs.InvalidTarget, Source: n.Source, Cause: err.Error()})
	}
	return n.Text
}
