package main

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/find/whole"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/internal/upgrade"
	"github.com/kubeletargs/kubeletargs/scan"
)

// surroundings returns the JSON patches and units in the files and folders of the run. Most hold no place, and so
// are not among what is found. Those that are excluded count, since an edit would break them too.
func (c *command) surroundings() upgrade.Surroundings {
	var all upgrade.Surroundings
	for _, input := range c.inputs {
		if hasPrefix(input) {
			prefix, rest, _ := cutPrefix(input)
			if input = rest; prefix == "node" {
				continue
			}
		}
		add := func(name string) {
			// What cannot be read is reported by the search for places.
			if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > scan.MaxFile {
				return
			}
			data, _ := c.readFile(name)
			all.Add(filepath.ToSlash(name), string(data))
			// A unit may also be encoded or escaped within the file.
			addUnit := func(text string) { all.Units.Add(filepath.ToSlash(name), text) }
			options := find.Options{OnlyJudges: true, SkipsUnrelated: true, Sees: addUnit}
			whole.Finder().In(machineFS(filepath.Dir(name)), filepath.Base(name), options)
		}
		add(input)
		_ = fs.WalkDir(machineFS(input), ".", func(inner string, entry fs.DirEntry, err error) error {
			name := filepath.Join(input, inner)
			switch {
			case err != nil, inner == ".":
			case entry.IsDir() && entry.Name() == ".git":
				return fs.SkipDir
			case entry.Type().IsRegular() && source.LanguageNamed(inner) != source.Prose:
				add(name)
			}
			return nil //nolint:nilerr // what cannot be listed is reported by the search for places
		})
	}
	return all
}
