package scan_test

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/find/whole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/all"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A sample is a case as a file of a folder.
type sample struct {
	name    string
	folder  fstest.MapFS
	release string
}

func samples() []sample {
	var samples []sample
	for group, cases := range allCases() {
		for _, c := range cases {
			file := cmp.Or(c.file, "a.yaml")
			text, _ := unmark(file, c.text)
			samples = append(samples, sample{group + "/" + c.name, c.folder(file, []byte(text)), c.options().Target.Version})
		}
	}
	return samples
}

// verdict returns all that a finder says of the sample, as text.
func (s sample) verdict(finder *find.Finder, readsAll bool) string {
	found := finder.In(s.folder, ".", find.Options{Release: s.release, ReadsAll: readsAll})
	verdict := fmt.Sprint(marks(found.Problems))
	for _, place := range found.Places {
		verdict += fmt.Sprint(place.At, place.Release, marks(place.Judge(check.Target{Version: s.release}, setting.Set{})))
	}
	return verdict
}

func TestTheFilterOnFilesChangesNoResult(t *testing.T) {
	finder := find.New(all.Installers, whole.Parsers)
	for _, s := range samples() {
		if filtered, whole := s.verdict(finder, false), s.verdict(finder, true); filtered != whole {
			t.Errorf("%s: %s with the filter, and %s without", s.name, filtered, whole)
		}
	}
}

// The samples are written apart from the tables. A row without which they all come out the same has no test.
func TestEachRowIsNeededByASample(t *testing.T) {
	full := find.New(all.Installers, whole.Parsers)
	verdicts := map[string]string{}
	every := samples()
	for _, s := range every {
		verdicts[s.name] = s.verdict(full, true)
	}

	for index, one := range all.Installers {
		differsWith := func(changed installer.Installer) func(sample) bool {
			list := slices.Clone(all.Installers)
			list[index] = changed
			finder := find.New(list, whole.Parsers)
			return func(s sample) bool { return s.verdict(finder, true) != verdicts[s.name] }
		}
		isOwn := differsWith(installer.Installer{})
		own := slices.DeleteFunc(slices.Clone(every), func(s sample) bool { return !isOwn(s) })
		for row, changed := range withoutEachRow(one) {
			if !slices.ContainsFunc(own, differsWith(changed)) {
				t.Errorf("%s: no sample needs %s", one.Name, row)
			}
		}
	}
}

// Several installers may have one key, so each is tried alone.
func TestEachKeyNamesASample(t *testing.T) {
	none := find.New(nil, whole.Parsers)
	verdicts := map[string]string{}
	every := samples()
	for _, s := range every {
		verdicts[s.name] = s.verdict(none, true)
	}
	for _, one := range all.Installers {
		for _, key := range one.Keys {
			finder := find.New(installer.List{{Keys: []string{key}}}, whole.Parsers)
			if !slices.ContainsFunc(every, func(s sample) bool { return s.verdict(finder, true) != verdicts[s.name] }) {
				t.Errorf("%s: no sample has the key %s", one.Name, key)
			}
		}
	}
}

// withoutEachRow yields the name of each row of an installer's tables, and the installer without it.
// A row that several of its kinds share is one row.
func withoutEachRow(i installer.Installer) iter.Seq2[string, installer.Installer] {
	return func(yield func(string, installer.Installer) bool) {
		seen := map[string]bool{}
		offer := func(row string, change func(*installer.Installer)) {
			if changed := i; !seen[row] {
				seen[row] = true
				change(&changed)
				yield(row, changed)
			}
		}
		for k, kind := range i.Kinds {
			offer(fmt.Sprint("kind ", k, " ", kind.Name), func(c *installer.Installer) { c.Kinds = without(c.Kinds, k) })
			for _, row := range kind.Rows {
				offer("the row "+row.Path, func(c *installer.Installer) { c.Kinds = withoutPath(c.Kinds, row.Path) })
			}
			for _, row := range kind.Texts {
				offer("the row "+row.Path, func(c *installer.Installer) { c.Kinds = withoutPath(c.Kinds, row.Path) })
			}
		}
		for f, file := range i.Files {
			if file.Paths == nil {
				offer(fmt.Sprint("file ", f), func(c *installer.Installer) { c.Files = without(c.Files, f) })
			}
			for p, path := range file.Paths {
				offer("the path "+path, func(c *installer.Installer) {
					c.Files = slices.Clone(c.Files)
					c.Files[f].Paths = without(file.Paths, p)
				})
			}
		}
		for p := range i.Programs {
			offer(fmt.Sprint("program ", p), func(c *installer.Installer) { c.Programs = without(c.Programs, p) })
		}
		for v, variable := range i.Variables {
			offer("the variable "+variable.Name, func(c *installer.Installer) { c.Variables = without(c.Variables, v) })
		}
	}
}

func without[Row any](rows []Row, i int) []Row { return slices.Delete(slices.Clone(rows), i, i+1) }

func withoutPath(kinds []installer.Kind, path string) []installer.Kind {
	kinds = slices.Clone(kinds)
	for i, kind := range kinds {
		kinds[i].Rows = slices.DeleteFunc(slices.Clone(kind.Rows), func(r installer.Row) bool { return r.Path == path })
		kinds[i].Texts = slices.DeleteFunc(slices.Clone(kind.Texts), func(r installer.TextRow) bool { return r.Path == path })
	}
	return kinds
}
