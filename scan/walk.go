package scan

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"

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

// checkFolder judges the files under a folder, several at a time.
func checkFolder(fsys fs.FS, folder string, options *Options) Result {
	groups, unread := listFiles(fsys, folder, options)
	results := make([]Result, len(groups))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(groups)) {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for i := int(next.Add(1)) - 1; i < len(groups); i = int(next.Add(1)) - 1 {
				s := scanner{options: options}
				s.readGroup(fsys, groups[i])
				results[i] = s.result()
			}
		}()
	}
	workers.Wait()

	all := Result{Unjudged: unread}
	for _, result := range results {
		all.Places = append(all.Places, result.Places...)
		all.Unjudged = append(all.Unjudged, result.Unjudged...)
	}
	return all
}

// listFiles returns the regular files under a folder, in order. Each is a group of
// its own, but for a config.yaml and the files of its config.yaml.d.
func listFiles(fsys fs.FS, folder string, options *Options) (groups [][]string, unread kubeletargs.Problems) {
	groupOf := map[string]int{}
	_ = fs.WalkDir(fsys, folder, func(name string, entry fs.DirEntry, err error) error { // which reports each error
		switch {
		case err != nil:
			unread = append(unread, unreadable(options.show(name), err))
		case entry.IsDir() && entry.Name() == ".git" && name != folder:
			return fs.SkipDir
		case entry.Type().IsRegular():
			main := k3sMainFile(name)
			if i, ok := groupOf[main]; ok {
				groups[i] = append(groups[i], name)
				break
			}
			groupOf[main] = len(groups)
			groups = append(groups, []string{name})
		}
		return nil
	})
	return groups, unread
}

// readGroup judges a group of files that were found in a folder.
func (s *scanner) readGroup(fsys fs.FS, names []string) {
	var texts []text
	for _, name := range names {
		if t, ok := s.load(fsys, name); ok {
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
func (s *scanner) load(fsys fs.FS, name string) (text, bool) {
	shown := s.options.show(name)
	if isProse(name) {
		return text{}, false
	}
	data, isWhole, err := readFile(fsys, name, func(head []byte) bool { return mayBeOurs(name, decode(head)) })
	switch {
	case err != nil:
		p := unreadable(shown, err)
		p.Warning = languageOf(name, "") == unknown // as a private key's file is
		s.note(p)
	case isWhole:
		return fileText(shown, data), true
	case mayBeOurs(name, decode(data)) && (hasMarker(decode(data)) || kindOf(decode(data)) != ""):
		const cause = "the file is larger than 16 MiB, and was not read"
		s.note(installer.NotJudged(kubeletargs.Source{File: shown}, cause))
	}
	return text{}, false
}

// readFile returns a file's contents. It returns only their start if the file is
// too large, or if wanted says no to that start.
func readFile(fsys fs.FS, name string, wanted func(head []byte) bool) (data []byte, isWhole bool, err error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, false, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, false, err
	}
	var buffer bytes.Buffer
	buffer.Grow(int(min(max(info.Size(), 0), headSize)) + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.LimitReader(f, headSize)); err != nil {
		return nil, false, err
	}
	if info.Size() > MaxFile || !wanted(buffer.Bytes()) {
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
	data, isWhole, err := readFile(fsys, name, func([]byte) bool { return true })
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
