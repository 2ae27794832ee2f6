package systemd

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Bounds on the work for one unit.
const (
	maxLinks = 40 // in one path, as in Linux
	maxFiles = 1000
	maxBytes = 4 * report.MaxText
	maxSteps = 100_000 // names looked up or listed
)

const devNull = "dev/null"

// A fileError says why a file cannot be read. It continues "the file ".
type fileError string

func (e fileError) Error() string { return string(e) }

const (
	errLoop      fileError = "is behind a loop of symbolic links"
	errDirectory fileError = "is a directory"
	errSpecial   fileError = "is not a regular file"
	errPattern   fileError = "is a pattern that cannot be matched here"
	errTooLarge  fileError = "is longer than the limit of 1 MiB"
	errTooMuch   fileError = "is past the limit for one unit of 1,000 files, 4 MiB and 100,000 names"
)

// linkFS is fs.ReadLinkFS, which is not in Go 1.24.
type linkFS interface {
	ReadLink(name string) (string, error)
	Lstat(name string) (fs.FileInfo, error)
}

// A node is a machine's file system. It follows symbolic links itself, so that
// none leads out of it.
type node struct {
	fsys                fs.FS
	links               linkFS                 // nil if fsys shows none
	modes               map[string]fs.FileMode // of what is known to exist
	files, bytes, steps int
}

func newNode(fsys fs.FS) *node {
	links, _ := fsys.(linkFS)
	return &node{fsys: fsys, links: links, modes: map[string]fs.FileMode{}}
}

func (n *node) exhausted() bool {
	return n.files > maxFiles || n.bytes > maxBytes || n.steps > maxSteps
}

// mode returns the type of name, whose parents are not links.
func (n *node) mode(name string) (fs.FileMode, error) {
	if n.steps++; n.exhausted() {
		return 0, errTooMuch
	}
	if mode, ok := n.modes[name]; ok {
		return mode, nil
	}
	var info fs.FileInfo
	var err error
	switch {
	case !fitsPath(name):
		err = fs.ErrNotExist
	case n.links != nil:
		info, err = n.links.Lstat(name)
	default:
		info, err = fs.Stat(n.fsys, name)
	}
	if err != nil {
		return 0, err
	}
	n.modes[name] = info.Mode().Type()
	return info.Mode().Type(), nil
}

// resolve returns the path without links for name, which is taken from the root,
// and the type of what is there.
func (n *node) resolve(name string) (string, fs.FileMode, error) {
	at, mode := ".", fs.ModeDir
	for links := 0; name != ""; {
		if at == "." && name == devNull { // whether or not this copy of the node has one
			return devNull, fs.ModeDevice | fs.ModeCharDevice, nil
		}
		if !mode.IsDir() {
			return "", 0, fs.ErrNotExist
		}
		var step string
		step, name, _ = strings.Cut(name, "/")
		switch step {
		case "", ".":
			n.steps++
			continue
		case "..":
			n.steps++
			at = path.Dir(at)
			continue
		}
		next := path.Join(at, step)
		nextMode, err := n.mode(next)
		if err != nil {
			return "", 0, err
		}
		if nextMode != fs.ModeSymlink || n.links == nil {
			at, mode = next, nextMode
			continue
		}
		if links++; links > maxLinks {
			return "", 0, errLoop
		}
		target, err := n.links.ReadLink(next)
		if err != nil {
			return "", 0, err
		}
		if path.IsAbs(target) {
			at = "."
		}
		if name != "" {
			target += "/"
		}
		name = target + name
	}
	return at, mode, nil
}

// linkTarget returns where name points, if it is a link. Its parents are not links.
func (n *node) linkTarget(name string) (string, bool) {
	if mode, err := n.mode(name); err != nil || mode != fs.ModeSymlink || n.links == nil {
		return "", false
	}
	target, err := n.links.ReadLink(name)
	return target, err == nil
}

// read returns the path without links and the content of a file. It opens only
// regular files, since anything else may block or never end.
func (n *node) read(name string) (resolved, content string, err error) {
	resolved, mode, err := n.resolve(name)
	n.files++
	switch {
	case err != nil:
		return name, "", err
	case n.exhausted():
		return name, "", errTooMuch
	case resolved == devNull:
		return name, "", nil
	case mode.IsDir():
		return resolved, "", errDirectory
	case !mode.IsRegular():
		return resolved, "", errSpecial
	}
	f, err := n.fsys.Open(resolved)
	if err != nil {
		return resolved, "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return resolved, "", err
	}
	if info.Size() > report.MaxText {
		return resolved, "", errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(f, report.MaxText+1)) // the size may be untrue
	n.bytes += len(data)
	switch {
	case len(data) > report.MaxText:
		return resolved, "", errTooLarge
	case n.exhausted():
		return resolved, "", errTooMuch
	}
	return resolved, string(data), err
}

// list returns the path without links and the entries of a directory. What is
// missing or is no directory has none.
func (n *node) list(name string) (string, []fs.DirEntry, error) {
	resolved, mode, err := n.resolve(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !mode.IsDir() {
		return name, nil, nil
	}
	if err != nil {
		return name, nil, err
	}
	entries, err := fs.ReadDir(n.fsys, resolved)
	if n.steps += len(entries); n.exhausted() {
		return resolved, nil, errTooMuch
	}
	return resolved, entries, err
}

// glob returns the names that match a clean pattern, as glob(3) does. A plain
// name matches itself, whether or not it exists.
func (n *node) glob(pattern string) ([]string, error) {
	if !strings.ContainsAny(pattern, `*?[\`) {
		return []string{pattern}, nil
	}
	matches := []string{"."}
	for step := range strings.SplitSeq(pattern, "/") {
		step = strings.ReplaceAll(step, "[!", "[^")
		if _, err := path.Match(step, ""); err != nil || strings.Contains(step, "[:") {
			return nil, errPattern
		}
		var next []string
		for _, dir := range matches {
			_, entries, err := n.list(dir)
			if err != nil && (!errors.Is(err, errLoop) || len(matches) == 1) { // a loop among other matches is passed over
				return nil, err
			}
			for _, e := range entries {
				if ok, _ := path.Match(step, e.Name()); ok && (e.Name()[0] != '.' || step[0] == '.') {
					next = append(next, path.Join(dir, e.Name()))
				}
			}
		}
		matches = next
	}
	slices.Sort(matches)
	return matches, nil
}

// fileProblem returns the problem of a file that cannot be read. The subject starts its message.
func fileProblem(at kubeletargs.Source, subject string, err error) kubeletargs.Problem {
	p := kubeletargs.Problem{Code: kubeletargs.Unreadable, Source: at}
	var known fileError
	var pathErr *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.Cause = subject + " does not exist"
	case errors.As(err, &known):
		p.Cause = subject + " " + string(known)
		if known == errTooLarge || known == errTooMuch {
			p.Code = kubeletargs.Limit
		}
	case errors.As(err, &pathErr): // without the path, which the problem has
		p.Cause = subject + " cannot be read: " + pathErr.Err.Error()
	default:
		p.Cause = subject + " cannot be read: " + err.Error()
	}
	return p
}
