package find

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const (
	// MaxFile is the size in bytes of the largest file that is read.
	MaxFile = 16 << 20
	// headSize is how much of a file is read to tell whether it is text.
	headSize = 4 << 10
)

// InText returns what is in the contents of one file, whose name is for messages and may say what it is.
func (f *Finder) InText(name string, data []byte, options Options) Result {
	name = options.show(name)
	if len(data) > MaxFile {
		return Result{Name: name, Problems: kubeletargs.Problems{tooLarge(name)}}
	}
	return f.read([]source.File{{Name: name, Data: data}}, options, true)
}

// In returns what is in the named file and its drop-ins, or in any file under the named folder.
func (f *Finder) In(fsys fs.FS, name string, options Options) Result {
	info, err := fs.Stat(fsys, name)
	var result Result
	switch {
	case err != nil:
		result.Problems = kubeletargs.Problems{unreadable(options.show(name), err)}
	case !info.IsDir() && options.SkipsUnrelated:
		result = f.asOfFolder(fsys, name, options)
	case !info.IsDir():
		result = f.inFile(fsys, name, options)
	case options.Format != "":
		p := unreadable(options.show(name), errors.New("a format is for one file, and this is a folder"))
		result.Problems = kubeletargs.Problems{p}
	default:
		result = f.inFolder(fsys, name, options)
	}
	result.Name, result.mayBeEmpty = options.show(name), options.SkipsUnrelated
	return result
}

// show returns a file's name as the result has it.
func (o Options) show(name string) string {
	if o.Folder == "" {
		return name
	}
	return path.Join(o.Folder, name)
}

func (o Options) leavesOut(name string) bool { return o.LeavesOut != nil && o.LeavesOut(o.show(name)) }

// A listed is a file of a folder.
type listed struct {
	name   string
	isLink bool
}

func (f *Finder) inFile(fsys fs.FS, name string, options Options) Result {
	data, err := readFile(fsys, name, new(bytes.Buffer), false)
	switch {
	case errors.Is(err, errTooLarge):
		return Result{Problems: kubeletargs.Problems{tooLarge(options.show(name))}}
	case err != nil:
		return Result{Problems: kubeletargs.Problems{unreadable(options.show(name), err)}}
	}
	files := []source.File{{Name: options.show(name), Data: data}}

	dropIns, err := listDropIns(fsys, name)
	if errors.Is(err, fs.ErrPermission) {
		files = append(files, source.File{Name: options.show(name + ".d"), Unseen: "cannot be read"})
	}
	loaded, problems := f.load(fsys, dropIns, options, nil)
	result := f.read(append(files, loaded...), options, true)
	result.Problems = append(result.Problems, problems...)
	return result
}

// listDropIns returns the files in the folder that would hold a file's drop-ins.
func listDropIns(fsys fs.FS, name string) (dropIns []listed, err error) {
	entries, err := fs.ReadDir(fsys, name+".d")
	for _, entry := range entries {
		if !entry.IsDir() {
			dropIns = append(dropIns, listed{name: path.Join(name+".d", entry.Name()), isLink: !entry.Type().IsRegular()})
		}
	}
	return dropIns, err
}

// asOfFolder reads a named file, with its drop-ins, as if it had been found in a folder.
func (f *Finder) asOfFolder(fsys fs.FS, name string, options Options) Result {
	if options.leavesOut(name) {
		return Result{LeftOut: []string{options.show(name)}}
	}
	if source.LanguageNamed(name) == source.Prose {
		return Result{}
	}
	dropIns, _ := listDropIns(fsys, name) // most files have no such folder
	if result := f.inGroup(fsys, append([]listed{{name: name}}, dropIns...), options, nil); result != nil {
		return *result
	}
	return Result{}
}

// inGroup reads a file of a folder and its drop-ins. It returns nil if they give nothing.
func (f *Finder) inGroup(fsys fs.FS, group []listed, options Options, buffer *bytes.Buffer) *Result {
	if len(group) > 1 {
		buffer = nil
	}
	files, problems := f.load(fsys, group, options, buffer)
	var result Result
	if len(files) > 0 && (options.ReadsAll || f.mayMatter(files)) {
		result = f.read(files, options, false)
	}
	result.Problems = append(result.Problems, problems...)
	if result.Places == nil && result.Problems == nil {
		return nil
	}
	return &result
}

// load returns those of the files that are text, and the problems of those that cannot be read. If there is a
// buffer, there is one file, whose data lasts until the buffer is used again.
func (f *Finder) load(fsys fs.FS, group []listed, options Options, buffer *bytes.Buffer) ([]source.File, kubeletargs.Problems) {
	var files []source.File
	var problems kubeletargs.Problems
	for _, one := range group {
		file := source.File{Name: options.show(one.name)}
		if one.isLink {
			file.Unseen = "is a link or a special file"
			files = append(files, file)
			continue
		}
		var err error
		file.Data, err = readFile(fsys, one.name, cmp.Or(buffer, new(bytes.Buffer)), true)
		switch {
		case errors.Is(err, errBinary):
		case errors.Is(err, errTooLarge):
			if mayGiveSettings(f, file.Data) || bytes.Contains(file.Data, []byte("apiVersion")) {
				problems = append(problems, report.NotJudged(kubeletargs.Source{File: file.Name}, "the file is larger than 16 MiB, and was not read"))
			}
		case err != nil:
			problems = append(problems, unreadableInFolder(file.Name, err, source.LanguageNamed(one.name) == source.Unknown))
		default:
			files = append(files, file)
		}
	}
	return files, problems
}

// With these errors, readFile returns the start of the file.
var (
	errTooLarge = errors.New("the file is too large")
	errBinary   = errors.New("the file is no text")
)

// readFile returns a file's contents, which it reads into the buffer.
func readFile(fsys fs.FS, name string, buffer *bytes.Buffer, onlyText bool) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffer.Reset()
	buffer.Grow(headSize + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.LimitReader(file, headSize)); err != nil || buffer.Len() < headSize {
		return buffer.Bytes(), err
	}

	head := buffer.Bytes()
	if onlyText && bytes.IndexByte(head, 0) >= 0 && source.Open(source.File{Name: name, Data: head})[0].IsBinary() {
		return head, errBinary
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxFile {
		return head, errTooLarge
	}
	buffer.Grow(max(int(info.Size())-buffer.Len(), 0) + bytes.MinRead)
	if _, err = buffer.ReadFrom(io.LimitReader(file, MaxFile)); err == nil && buffer.Len() > MaxFile { // the size may be untrue
		err = errTooLarge
	}
	return buffer.Bytes(), err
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
	return kubeletargs.Problem{Code: kubeletargs.Unreadable, Source: kubeletargs.Source{File: file}, Cause: "it cannot be read: " + err.Error()}
}

// unreadableInFolder only warns of a file that may be anything, as a private key's is,
// and of a name that is no UTF-8, which [os.DirFS] lists and then refuses to open.
func unreadableInFolder(file string, err error, mayBeAnything bool) kubeletargs.Problem {
	p := unreadable(file, err)
	p.Warning = mayBeAnything || !utf8.ValidString(file)
	return p
}
