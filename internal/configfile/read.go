package configfile

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

// readFile reads the file that a node has at an absolute path. If it cannot be read, the problem is placed at namedAt.
func readFile(root *rootfs.Root, flag kubelet.Setting, name string, namedAt kubeletargs.Source) File {
	clean := path.Clean(name)
	resolved, text, err := root.Read(clean)
	if err != nil {
		return unread(flag, name, namedAt, err)
	}
	f := Parse(resolved, []byte(text))
	f.Folder = path.Dir(clean)
	return f
}

func unread(flag kubelet.Setting, name string, namedAt kubeletargs.Source, err error) File {
	p := rootfs.Problem(namedAt, report.Quote(name), err)
	p.Flag = flag.FlagName()
	return File{Root: document.Node{Source: namedAt}, Unread: report.Fail(p)}
}

// readDir reads the drop-ins under a folder in kubelet's order. It also returns a
// warning for each file there that kubelet passes over.
func readDir(root *rootfs.Root, dir string, namedAt kubeletargs.Source) ([]File, kubeletargs.Problems) {
	w := walker{root: root, namedAt: namedAt}
	parent, base := path.Split(dir)
	resolved, _, err := root.Resolve(parent)
	name := path.Join(resolved, base)
	mode := fs.ModeSymlink
	if _, isLink := root.LinkTarget(name); err == nil && !isLink {
		name, mode, err = root.Resolve(dir)
	}
	if err != nil {
		return []File{unread(kubelet.ConfigDir, dir, namedAt, err)}, nil
	}
	w.visit(name, mode)
	if root.Exhausted() {
		return []File{unread(kubelet.ConfigDir, dir, namedAt, rootfs.ErrTooMuch)}, nil
	}
	return w.files, w.warnings.Problems()
}

// A walker mirrors filepath.WalkDir, which follows no link to a folder, not even the first.
type walker struct {
	root     *rootfs.Root
	namedAt  kubeletargs.Source
	files    []File
	warnings report.Report
}

func (w *walker) visit(name string, mode fs.FileMode) {
	switch {
	case mode.IsDir():
		_, entries, err := w.root.List(name)
		if err != nil {
			w.files = append(w.files, unread(kubelet.ConfigDir, "/"+name, w.namedAt, err))
			return
		}
		for _, entry := range entries {
			if !w.root.Exhausted() {
				w.visit(path.Join(name, entry.Name()), entry.Type())
			}
		}
	case strings.HasSuffix(name, ".conf"):
		w.files = append(w.files, readFile(w.root, kubelet.ConfigDir, "/"+name, w.namedAt))
	default:
		cause := `kubelet never reads this file, because its name does not end in ".conf"`
		if _, target, _ := w.root.Resolve(name); target.IsDir() {
			cause = "kubelet never reads the drop-ins behind this link, because it follows no link to a folder"
		}
		w.warnings.Add(kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true,
			Source: kubeletargs.Source{File: name}, Cause: cause})
	}
}

// Read returns the files that the values of --config and --config-dir name on a node. Either may
// be empty. A relative name starts at the folder that workDir returns, which is asked only then.
func Read(fsys fs.FS, main, dir kubeletargs.Word, workDir func() string) Files {
	absolute := func(name string) string {
		if path.IsAbs(name) {
			return name
		}
		return strings.TrimSuffix(workDir(), "/") + "/" + name
	}
	root := rootfs.New(fsys)
	files := Files{MainFor: main.Text, DirFor: dir.Text, HasDir: dir.Text != ""}
	if main.Text != "" {
		file := readFile(root, kubelet.Config, absolute(main.Text), main.Source)
		files.Main = &file
	}
	if files.HasDir {
		files.DropIns, files.Skipped = readDir(root, absolute(dir.Text), dir.Source)
	}
	files.Lacks = func(name string) bool {
		_, _, err := rootfs.New(fsys).Resolve(absolute(name))
		return errors.Is(err, fs.ErrNotExist)
	}
	return files
}
