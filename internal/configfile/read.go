package configfile

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// ReadFile reads the file that a node knows by the name, which is taken from its root.
func ReadFile(root fs.FS, name string, namedAt kubeletargs.Source) File {
	name = path.Clean("/" + name)
	file, err := root.Open(name[1:])
	if err != nil {
		return unread(name, namedAt, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, report.MaxText+1))
	if err != nil {
		return unread(name, namedAt, err)
	}
	f := Parse(name[1:], data)
	f.Folder = path.Dir(name)
	return f
}

func unread(name string, namedAt kubeletargs.Source, err error) File {
	p := kubeletargs.Problem{Code: kubeletargs.Unreadable, Source: namedAt, Cause: report.Quote(name) + " cannot be read"}
	if errors.Is(err, fs.ErrNotExist) {
		p.Cause = report.Quote(name) + " does not exist"
	}
	return File{Root: document.Node{Source: namedAt}, Unread: report.Fail(p)}
}

// ReadDir reads the drop-ins under a folder in kubelet's order, and returns a warning for each other file.
func ReadDir(root fs.FS, dir string, namedAt kubeletargs.Source) ([]File, kubeletargs.Problems) {
	var files []File
	var warnings report.Report
	err := fs.WalkDir(root, path.Join(".", path.Clean("/"+dir)), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case strings.HasSuffix(name, ".conf"):
			files = append(files, ReadFile(root, name, namedAt))
		default:
			warnings.Add(kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: kubeletargs.Source{File: name},
				Cause: `kubelet never reads this file, because its name does not end in ".conf"`})
		}
		return nil
	})
	if err != nil {
		files = append(files, unread(dir, namedAt, err))
	}
	return files, warnings.Problems()
}
