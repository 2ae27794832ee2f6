// Package rootfs reads the files of a machine whose root is an [fs.FS], within limits.
package rootfs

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

// MaxLinks is the number of symbolic links that one path may lead through, as in Linux.
const MaxLinks = 40

// Bounds on the work of one [Root].
const (
	maxFiles = 1000
	maxBytes = 4 * report.MaxText
	maxSteps = 100_000 // names looked up or listed
)

// DevNull is what a link to /dev/null resolves to.
const DevNull = "dev/null"

// An Error says why a file cannot be read. It continues "the file ".
type Error string

func (e Error) Error() string { return string(e) }

// The reasons.
const (
	ErrLoop      Error = "is behind a loop of symbolic links"
	ErrDirectory Error = "is a directory"
	errSpecial   Error = "is not a regular file"
	errPattern   Error = "is a pattern that cannot be matched here"
	errTooLarge  Error = "is longer than the limit of 1 MiB"
	ErrTooMuch   Error = "is past the limit of 1,000 files, 4 MiB and 100,000 names"
)

// linkFS is fs.ReadLinkFS, which is not in Go 1.24.
type linkFS interface {
	ReadLink(name string) (string, error)
	Lstat(name string) (fs.FileInfo, error)
}

// A Root is a machine's file system. It follows symbolic links itself, so that
// none leads out of it.
type Root struct {
	fsys                fs.FS
	links               linkFS                 // nil if fsys shows none
	modes               map[string]fs.FileMode // of what is known to exist
	files, bytes, steps int
}

// New returns the machine whose files are in fsys.
func New(fsys fs.FS) *Root {
	links, _ := fsys.(linkFS)
	return &Root{fsys: fsys, links: links, modes: map[string]fs.FileMode{}}
}

// Spend counts names that the caller has worked through.
func (r *Root) Spend(steps int) { r.steps += steps }

// Exhausted reports whether a limit has been passed.
func (r *Root) Exhausted() bool {
	return r.files > maxFiles || r.bytes > maxBytes || r.steps > maxSteps
}

// mode returns the type of name, whose parents are not links.
func (r *Root) mode(name string) (fs.FileMode, error) {
	if r.steps++; r.Exhausted() {
		return 0, ErrTooMuch
	}
	if mode, ok := r.modes[name]; ok {
		return mode, nil
	}
	var info fs.FileInfo
	var err error
	switch {
	case !FitsPath(name):
		err = fs.ErrNotExist
	case r.links != nil:
		info, err = r.links.Lstat(name)
	default:
		info, err = fs.Stat(r.fsys, name)
	}
	if err != nil {
		return 0, err
	}
	r.modes[name] = info.Mode().Type()
	return info.Mode().Type(), nil
}

// Resolve returns the path without links for name, which is taken from the root,
// and the type of what is there.
func (r *Root) Resolve(name string) (string, fs.FileMode, error) {
	at, mode := ".", fs.ModeDir
	for links := 0; name != ""; {
		if at == "." && name == DevNull { // whether or not this copy of the node has one
			return DevNull, fs.ModeDevice | fs.ModeCharDevice, nil
		}
		if !mode.IsDir() {
			return "", 0, fs.ErrNotExist
		}
		var step string
		step, name, _ = strings.Cut(name, "/")
		switch step {
		case "", ".":
			r.steps++
			continue
		case "..":
			r.steps++
			at = path.Dir(at)
			continue
		}
		next := path.Join(at, step)
		nextMode, err := r.mode(next)
		if err != nil {
			return "", 0, err
		}
		if nextMode != fs.ModeSymlink || r.links == nil {
			at, mode = next, nextMode
			continue
		}
		if links++; links > MaxLinks {
			return "", 0, ErrLoop
		}
		target, err := r.links.ReadLink(next)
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

// LinkTarget returns where name points, if it is a link. Its parents are not links.
func (r *Root) LinkTarget(name string) (string, bool) {
	if mode, err := r.mode(name); err != nil || mode != fs.ModeSymlink || r.links == nil {
		return "", false
	}
	target, err := r.links.ReadLink(name)
	return target, err == nil
}

// Read returns the path without links and the content of a file. It opens only
// regular files, since anything else may block or never end.
func (r *Root) Read(name string) (resolved, content string, err error) {
	resolved, mode, err := r.Resolve(name)
	r.files++
	switch {
	case err != nil:
		return name, "", err
	case r.Exhausted():
		return name, "", ErrTooMuch
	case resolved == DevNull:
		return name, "", nil
	case mode.IsDir():
		return resolved, "", ErrDirectory
	case !mode.IsRegular():
		return resolved, "", errSpecial
	}
	f, err := r.fsys.Open(resolved)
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
	r.bytes += len(data)
	switch {
	case len(data) > report.MaxText:
		return resolved, "", errTooLarge
	case r.Exhausted():
		return resolved, "", ErrTooMuch
	}
	return resolved, string(data), err
}

// List returns the path without links and the entries of a directory. What is
// missing or is no directory has none.
func (r *Root) List(name string) (string, []fs.DirEntry, error) {
	resolved, mode, err := r.Resolve(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !mode.IsDir() {
		return name, nil, nil
	}
	if err != nil {
		return name, nil, err
	}
	entries, err := fs.ReadDir(r.fsys, resolved)
	if r.steps += len(entries); r.Exhausted() {
		return resolved, nil, ErrTooMuch
	}
	return resolved, entries, err
}

// Glob returns the names that match a clean pattern, as glob(3) does. A plain
// name matches itself, whether or not it exists.
func (r *Root) Glob(pattern string) ([]string, error) {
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
			_, entries, err := r.List(dir)
			if err != nil && (!errors.Is(err, ErrLoop) || len(matches) == 1) { // a loop among other matches is passed over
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

// Problem returns the problem of a file that cannot be read. The subject starts its message.
func Problem(at kubeletargs.Source, subject string, err error) kubeletargs.Problem {
	p := kubeletargs.Problem{Code: kubeletargs.Unreadable, Source: at}
	var known Error
	var pathErr *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.Cause = subject + " does not exist"
	case errors.As(err, &known):
		p.Cause = subject + " " + string(known)
		if known == errTooLarge || known == ErrTooMuch {
			p.Code = kubeletargs.Limit
		}
	case errors.As(err, &pathErr): // without the path, which the problem has
		p.Cause = subject + " cannot be read: " + pathErr.Err.Error()
	default:
		p.Cause = subject + " cannot be read: " + err.Error()
	}
	return p
}

// Linux's limits.
const (
	MaxFileName = 255
	maxPath     = 4095
)

// FitsPath reports whether Linux has room for the path and for each name in it.
func FitsPath(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if len(name) > MaxFileName {
			return false
		}
	}
	return len(path) <= maxPath
}
