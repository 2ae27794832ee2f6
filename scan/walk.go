package scan

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"sync"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
)

const (
	// MaxFile is the size in bytes of the largest file that is read. Each document in
	// it has the smaller limit of [kubeletargs.MaxText].
	MaxFile = 16 << 20
	// headSize is how much of a file is read to tell whether it may be ours.
	headSize = 4 << 10
)

// A group is files that are judged together. Each file is a group of its own, but
// for a config.yaml and the files of its config.yaml.d.
type group struct {
	names  []string
	size   int64
	result Result
}

// checkFolder judges the files under a folder, several at a time.
func checkFolder(fsys fs.FS, folder string, options *Options) Result {
	groups, unread := listFiles(fsys, folder, options)
	// The largest go first, so that none is left to run alone at the end.
	queue := make(chan *group, len(groups))
	for _, g := range slices.SortedFunc(slices.Values(groups), func(a, b *group) int { return cmp.Compare(b.size, a.size) }) {
		queue <- g
	}
	close(queue)

	work := func() {
		var buffer bytes.Buffer // for each file in turn
		for g := range queue {
			s := scanner{options: options}
			s.readGroup(fsys, g.names, &buffer)
			g.result = s.result()
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(groups)) - 1 {
		others.Add(1)
		go func() {
			defer others.Done()
			work()
		}()
	}
	work()
	others.Wait()

	all := Result{Unjudged: unread}
	for _, g := range groups {
		all.Places = append(all.Places, g.result.Places...)
		all.Unjudged = append(all.Unjudged, g.result.Unjudged...)
	}
	return all
}

// listFiles returns the regular files under a folder, in order, but for prose.
func listFiles(fsys fs.FS, folder string, options *Options) (groups []*group, unread kubeletargs.Problems) {
	byMainFile := map[string]*group{}
	_ = fs.WalkDir(fsys, folder, func(name string, entry fs.DirEntry, err error) error { // which reports each error
		switch {
		case err != nil:
			unread = append(unread, unreadable(options.show(name), err))
		case entry.IsDir() && entry.Name() == ".git" && name != folder:
			return fs.SkipDir
		case entry.Type().IsRegular() && !isProse(name):
			main := k3sMainFile(name)
			g := byMainFile[main]
			if g == nil {
				g = new(group)
				byMainFile[main] = g
				groups = append(groups, g)
			}
			g.names = append(g.names, name)
			if info, err := entry.Info(); err == nil { // reading the file reports an error
				g.size += info.Size()
			}
		}
		return nil
	})
	return groups, unread
}

// readGroup judges a group of files that were found in a folder.
func (s *scanner) readGroup(fsys fs.FS, names []string, buffer *bytes.Buffer) {
	var texts []text
	for _, name := range names {
		if t, ok := s.load(fsys, name, buffer); ok {
			texts = append(texts, t)
		}
	}
	if len(texts) > 1 && s.readK3sFiles(texts) {
		return
	}
	for _, t := range texts {
		s.readFoundFile(t)
	}
}

// load returns the text of a file that was found, unless its start shows that it is not ours.
func (s *scanner) load(fsys fs.FS, name string, buffer *bytes.Buffer) (text, bool) {
	shown := s.options.show(name)
	wanted := func(head []byte) bool { return languageOf(name, "") != unknown || isText(decode(head)) }
	data, isWhole, err := readFile(fsys, name, buffer, wanted)
	switch {
	case err != nil:
		p := unreadable(shown, err)
		p.Warning = languageOf(name, "") == unknown // as a private key's file is
		s.note(p)
	case isWhole:
		t := fileText(shown, data)
		return t, isText(t.content[:min(len(t.content), headSize)])
	default:
		head := decode(data)
		if isText(head) && (hasMarker(head) || kindOf(head) != "") {
			const cause = "the file is larger than 16 MiB, and was not read"
			s.note(installer.NotJudged(kubeletargs.Source{File: shown}, cause))
		}
	}
	return text{}, false
}

// readFile returns a file's contents, which it reads into the buffer. It returns only
// their start if the file is too large, or if there is more and wanted says no to that start.
func readFile(fsys fs.FS, name string, buffer *bytes.Buffer, wanted func(head []byte) bool) (data []byte, isWhole bool, err error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, false, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, false, err
	}
	buffer.Reset()
	buffer.Grow(int(min(max(info.Size(), 0), headSize)) + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.LimitReader(f, headSize)); err != nil {
		return nil, false, err
	}
	if info.Size() > MaxFile || buffer.Len() == headSize && !wanted(buffer.Bytes()) {
		return buffer.Bytes(), false, nil
	}
	buffer.Grow(max(int(info.Size())-buffer.Len(), 0) + bytes.MinRead)
	_, err = buffer.ReadFrom(io.LimitReader(f, MaxFile)) // the size may be untrue
	return buffer.Bytes(), buffer.Len() <= MaxFile, err
}

// checkNamedFile judges a file that the caller named. A config file of k3s's is
// judged together with its drop-ins.
func checkNamedFile(fsys fs.FS, name string, options *Options) Result {
	s := scanner{options: options}
	shown := options.show(name)
	data, isWhole, err := readFile(fsys, name, new(bytes.Buffer), func([]byte) bool { return true })
	switch {
	case err != nil:
		s.note(unreadable(shown, err))
	case !isWhole:
		s.note(tooLarge(shown))
	case !s.readK3sWithDropIns(fsys, name, fileText(shown, data)):
		s.readNamedFile(shown, data)
	}
	return s.result()
}

func tooLarge(file string) kubeletargs.Problem {
	const cause = "the file is larger than the limit of 16 MiB"
	return kubeletargs.Problem{Code: kubeletargs.Limit, Source: kubeletargs.Source{File: file}, Cause: cause}
}

func unreadable(file string, err error) kubeletargs.Problem {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err // without the path, which the problem has
	}
	return kubeletargs.Problem{
		Code:   kubeletargs.Unreadable,
		Source: kubeletargs.Source{File: file},
		Cause:  "it cannot be read: " + err.Error(),
	}
}
