// Package k3s describes k3s and RKE2, which take the same config files and options.
package k3s

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const format = "k3s"

// signs are in each of the keys for kubelet, and in most slips in one.
var signs = []string{"t-arg", "e-arg", "node-label", "node-taint"}

var config = installer.Kind{Is: isConfig, Signs: installer.WithinWords(signs...), Read: read}

var dropIns = []string{"*.yaml", "*.yml"}

// Installer is k3s or RKE2.
var Installer = installer.Installer{
	Name:  "k3s",
	Kinds: []installer.Kind{config},
	Files: []installer.File{
		{
			Paths:   []string{K3s.configFile(), RKE2.configFile()},
			DropIns: dropIns, Language: source.YAML, Kind: &config,
		},
		{
			Paths: []string{"*"}, IsShared: true,
			DropIns: dropIns, Language: source.YAML, Kind: &installer.Kind{Is: mayBeConfig, Read: read},
		},
	},
	Programs: []installer.Program{program},
	ReadNode: readNode,
	Keys:     []string{Args, Labels, Taints},
	Formats:  []installer.Format{{Name: format, Write: write, Open: open, Preset: Preset, Partial: true}},
}

// isConfig reports whether a document has one of the keys for kubelet, or a slip in one and otherwise only k3s's keys.
func isConfig(o installer.Object) bool {
	if o.Kind() != "" || o.Err != nil || o.IsPatch {
		return false
	}
	hasSlip, hasOther := false, false
	for _, field := range o.Root.Children {
		switch {
		case isKubeletKey(field.Key):
			// Within another file, a single label or taint may as well be a tag of some resource.
			if o.Whole.IsFile() || field.Kind == document.List || strings.HasPrefix(field.Key, Args) {
				return true
			}
		case isKey(field.Key):
		case isSlip(field.Key):
			hasSlip = true
		default:
			hasOther = true
		}
	}
	return hasSlip && !hasOther
}

func isSlip(key string) bool {
	hasSign := slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(key, sign) })
	return hasSign && installer.Resembles(key, Args, Labels, Taints)
}

// mayBeConfig reports whether a document is a config file, or has only k3s's keys, and a hyphen in one as few others have.
func mayBeConfig(o installer.Object) bool {
	isOther := func(field document.Node) bool { return !isKey(field.Key) }
	isTelling := func(field document.Node) bool { return field.Key == "token" || strings.Contains(field.Key, "-") }
	keys := o.Root.Children
	return isConfig(o) || slices.ContainsFunc(keys, isTelling) && !slices.ContainsFunc(keys, isOther)
}

// open takes a text for a config file, unless it has keys and k3s knows none of them.
func open(t source.Text) (installer.Inner, bool) {
	checked := config
	checked.Read = func(o installer.Object, root document.Node) installer.Findings {
		found := read(o, root)
		reading := &found.Places[0].Reading
		isKnown := func(field document.Node) bool { return isKey(field.Key) }
		if len(root.Children) > 0 && !slices.ContainsFunc(root.Children, isKnown) && reading.Problems.Err() == nil {
			const cause = "this is no config file of k3s or RKE2: it has none of their keys"
			reading.Problems = append(reading.Problems, kubeletargs.Problem{Code: kubeletargs.InvalidKey, Source: root.Source, Cause: cause})
		}
		return found
	}
	return installer.Inner{Text: t, Language: source.YAML, As: &checked, AreOne: true, DropIns: dropIns}, true
}

// read returns a config file and its drop-ins as one place.
func read(o installer.Object, root document.Node) installer.Findings {
	given := newOptions(either, o.Text)
	given.isTemplate = isTemplate(o)
	files := []document.Node{root}
	for _, other := range o.With {
		if other.Index > 0 {
			const cause = "a second YAML document starts here, and only one is read"
			given.problems.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: other.LineOf(other.Root), Cause: cause})
			continue
		}
		files = append(files, other.Root)
		given.isTemplate = given.isTemplate || isTemplate(other)
	}
	given.product = productOf(o.Whole.Name, files)
	for _, file := range files {
		given.readFile(file)
	}
	// A drop-in has other files beside it, and user data that writes the file also has k3s's command line.
	isDropIn := strings.HasSuffix(path.Dir(o.Whole.Name), ".d")
	reading := given.reading(o.Whole.IsFile() && !isDropIn && !given.isTemplate)

	name := "k3s or RKE2 config"
	if len(files) > 1 {
		name += " in " + strconv.Itoa(len(files)) + " files"
	}
	place := installer.Place{Site: o.Called(name), At: o.LineOf(root), Reading: reading, Format: format}
	found := installer.Findings{Places: []installer.Place{place}}
	for _, file := range files {
		for _, field := range file.Children {
			switch {
			case isKubeletKey(field.Key) || derivedFlags[strings.TrimSuffix(field.Key, "+")] != "":
				found.Used = append(found.Used, field)
			case isKey(field.Key) || reading.Problems.Err() != nil: // an error has then named it
				found.Passed = append(found.Passed, field)
			}
		}
	}
	return found
}

// isTemplate reports whether lines may yet be written into an object's text, or left out of it.
func isTemplate(o installer.Object) bool {
	return slices.ContainsFunc(o.Text.Guesses(), func(g source.Guess) bool { return g.Kind != source.Default })
}

// ReadGenerated reads the config file that a controller makes of an object.
func (p Product) ReadGenerated(o installer.Object, file document.Node) installer.Reading {
	given := newOptions(p, o.Text)
	given.readFile(file)
	// The object's files and commands may give more, in one of the two folders for drop-ins.
	hasMore := strings.Contains(o.Text.Content, "config.yaml.d") || strings.Contains(o.Text.Content, "kubelet.conf.d")
	return given.reading(!o.IsPatch && !hasMore)
}
