package find

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/kubeletargs/kubeletargs/internal/source"
)

// inFolder reads the files under a folder, several at a time. It keeps nothing of those that give nothing.
func (f *Finder) inFolder(fsys fs.FS, folder string, options Options) Result {
	const ahead = 256 // groups that may be listed and not yet read
	groups := make(chan []listed, ahead)
	results := map[string]*Result{} // by the first name of the group
	var lock sync.Mutex
	var readers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		readers.Add(1)
		go func() {
			defer readers.Done()
			var buffer bytes.Buffer // for each file in turn
			for group := range groups {
				if result := f.inGroup(fsys, group, options, &buffer); result != nil {
					lock.Lock()
					results[group[0].name] = result
					lock.Unlock()
				}
			}
		}()
	}

	w := walk{fsys: fsys, options: options, groups: groups}
	w.flush(w.folder(folder, nil))
	close(groups)
	readers.Wait()

	inOrder := func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) }
	for _, name := range slices.SortedFunc(maps.Keys(results), inOrder) {
		w.found.Places = append(w.found.Places, results[name].Places...)
		w.found.Problems = append(w.found.Problems, results[name].Problems...)
	}
	return w.found
}

// A walk lists the files and links under a folder, but for prose. It follows no link.
type walk struct {
	fsys    fs.FS
	options Options
	groups  chan<- []listed // each of a file and its drop-ins
	found   Result          // what could not be listed, and what was left out
}

// folder lists a folder. It returns the files that are waiting, which may yet turn out to have drop-ins.
func (w *walk) folder(name string, waiting []listed) []listed {
	entries, err := fs.ReadDir(w.fsys, name)
	if err != nil {
		w.found.Problems = append(w.found.Problems, unreadableInFolder(w.options.show(name), err, false))
	}
	for _, entry := range entries {
		inner := path.Join(name, entry.Name())
		switch {
		case entry.IsDir() && entry.Name() == ".git", !entry.IsDir() && source.LanguageNamed(inner) == source.Prose:
		case w.options.leavesOut(inner):
			w.found.LeftOut = append(w.found.LeftOut, w.options.show(inner))
		case !entry.IsDir():
			waiting = append(waiting, listed{name: inner, isLink: !entry.Type().IsRegular()})
		case path.Ext(inner) == ".d":
			waiting = w.folder(inner, waiting)
		default:
			w.flush(w.folder(inner, nil))
		}
	}
	return waiting
}

func (w *walk) flush(files []listed) {
	for _, group := range byMainFile(files, func(file listed) string { return file.name }) {
		w.groups <- group
	}
}
