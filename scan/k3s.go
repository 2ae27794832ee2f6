package scan

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const k3sFile, k3sDropIns = "config.yaml", "config.yaml.d"

// k3sMainFile returns the config.yaml that a file is a drop-in of, or else the file.
func k3sMainFile(name string) string {
	if folder := path.Dir(name); path.Base(folder) == k3sDropIns && hasExtension(name, ".yaml", ".yml") {
		return strings.TrimSuffix(folder, ".d")
	}
	return name
}

// isK3sPath reports whether k3s or RKE2 reads the file at a path on a node.
func isK3sPath(name string) bool {
	main := k3sMainFile(name)
	return main == "/etc/rancher/k3s/"+k3sFile || main == "/etc/rancher/rke2/"+k3sFile
}

// isK3sConfig reports whether a document has one of k3s's keys for kubelet, or nearly has one while
// k3s knows at least half of the rest. A map of kubelet's own flags shares only a few keys with k3s.
func isK3sConfig(n document.Node) bool {
	if n.Kind != document.Map {
		return false
	}
	ours := []string{installer.K3sArgs, installer.K3sLabels, installer.K3sTaints}
	near, known := 0, 0
	for _, field := range n.Children {
		switch key := field.Key; {
		case installer.IsK3sKubeletKey(key):
			return true
		case installer.IsK3sKey(key):
			known++
		case strings.Contains(key, "-") && report.Nearest(key, slices.Values(ours)) != "":
			near++
		}
	}
	return near > 0 && 2*known >= len(n.Children)-near
}

// readK3sFiles judges a config file and its drop-ins as one place, and reports
// whether they are k3s's.
func (s *scanner) readK3sFiles(texts []text) bool {
	var files []document.Node
	var unparsed kubeletargs.Problems
	for _, t := range texts {
		root, err := document.ParseOneYAML(s.hideCiphers(s.hideCallersPlaceholders(t).content))
		unparsed = append(unparsed, t.syntaxErrors(err)...)
		t.adopt(&root)
		files = append(files, root)
	}
	if s.forced != formats.K3s && !slices.ContainsFunc(files, isK3sConfig) {
		return false
	}
	reading := installer.ReadK3sFiles(s.mask, files...)
	reading.Problems = append(unparsed, reading.Problems...)
	name := "k3s or RKE2 config"
	if len(texts) > 1 {
		name += " in " + strconv.Itoa(len(texts)) + " files"
	}
	s.judge(texts[0].called(name), texts[0].line, reading)
	return true
}

// readK3sWithDropIns judges a named file together with the drop-ins beside it, and
// reports whether it has some and they are k3s's.
func (s *scanner) readK3sWithDropIns(fsys fs.FS, name string, main text) bool {
	if s.options.Format != "" && s.options.Format != formats.K3s {
		return false
	}
	entries, err := fs.ReadDir(fsys, name+".d")
	if errors.Is(err, fs.ErrPermission) {
		s.note(unreadable(s.options.show(name+".d"), err))
	}
	texts := []text{main}
	for _, entry := range entries {
		dropIn := path.Join(name+".d", entry.Name())
		if entry.IsDir() || !hasExtension(dropIn, ".yaml", ".yml") {
			continue
		}
		if !entry.Type().IsRegular() {
			at := kubeletargs.Source{File: s.options.show(dropIn)}
			s.note(installer.NotJudged(at, "this drop-in is a link or a special file, and was not read"))
		} else if t, ok := s.load(fsys, dropIn, new(bytes.Buffer)); ok {
			texts = append(texts, t)
		}
	}
	s.forced = s.options.Format
	return len(texts) > 1 && s.readK3sFiles(texts)
}

// readK3sNodeFiles judges the config files of k3s or RKE2 that an object gives a
// node. The name of each text is its path there.
func (s *scanner) readK3sNodeFiles(around site, texts []text) {
	slices.SortStableFunc(texts, func(a, b text) int { return strings.Compare(a.name, b.name) })
	for i := range texts {
		texts[i].name = around.name
	}
	if len(texts) > 0 && !s.readK3sFiles(texts) {
		for _, t := range texts {
			s.warnOfMention(t, "in YAML that cannot be parsed")
		}
	}
}
