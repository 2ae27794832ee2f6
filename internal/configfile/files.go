package configfile

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

// Files are the config files of one kubelet, as far as they were seen. The zero Files has none.
type Files struct {
	Main *File // nil with no --config
	// HasDir says that there is a --config-dir, which has an effect even if it is empty.
	HasDir  bool
	DropIns []File
	// Skipped holds a warning for each file in that folder that kubelet passes over.
	Skipped kubeletargs.Problems

	// MainFor and DirFor are the values of --config and --config-dir that the files
	// were read for. Where one is empty, the files stand for whatever that flag names.
	MainFor, DirFor string
	// Lacks reports whether the node surely has no file at a path. It is nil if the node was not seen.
	Lacks func(path string) bool
	// Sets reports whether kubelet's unit sets a variable. It is nil if the unit was not seen.
	Sets func(variable string) bool
}

// IsZero reports whether there are no files, and no folder for them.
func (f *Files) IsZero() bool { return f.Main == nil && !f.HasDir }

// All returns the files in the order in which kubelet reads them.
func (f *Files) All() []File {
	if f.Main == nil {
		return f.DropIns
	}
	return append([]File{*f.Main}, f.DropIns...)
}

// Fingerprint returns a text that stands for the values in the user's files, whatever their
// names, comments and layout. It is empty if there are none.
func (f *Files) Fingerprint() string {
	var b []byte
	if f.Main != nil {
		b = f.Main.Root.AppendValues(b)
	}
	for _, dropIn := range f.DropIns {
		b = dropIn.Root.AppendValues(append(b, '+'))
	}
	return string(b)
}

// Add lays more files over f. Kubelet has one main file, so a second one counts as a drop-in.
func (f *Files) Add(over Files) {
	switch {
	case f.Main == nil:
		f.Main, f.MainFor = over.Main, over.MainFor
	case over.Main != nil:
		f.HasDir = true
		f.DropIns = append(f.DropIns, *over.Main)
	}
	f.HasDir = f.HasDir || over.HasDir
	f.DropIns = append(f.DropIns, over.DropIns...)
	f.Skipped = append(f.Skipped, over.Skipped...)
	if over.DirFor != "" {
		f.DirFor = over.DirFor
	}
	if over.Lacks != nil {
		f.Lacks, f.Sets = over.Lacks, over.Sets
	}
}

// For returns the files that a kubelet with the given --config and --config-dir still reads.
func (f Files) For(main, dir string) Files {
	if f.MainFor != "" && f.MainFor != main {
		f.Main = nil
	}
	if f.DirFor != "" && f.DirFor != dir {
		f.HasDir, f.DropIns, f.Skipped = false, nil, nil
	}
	if folder := FolderOf(main); folder != "" {
		f = f.In(folder)
	}
	f.DropIns = slices.Clip(f.DropIns)
	return f
}

// In returns the files with the main one in a folder of the node, unless it has a place of its own:
// it was read from the node, or an installer writes it.
func (f Files) In(folder string) Files {
	if f.Main != nil && f.Main.Folder != folder && f.MainFor == "" && !f.Main.IsEmbedded() {
		main := *f.Main
		main.Folder = folder
		f.Main = &main
	}
	return f
}

// FolderOf returns the folder of an absolute path of Linux or Windows, with forward slashes, and otherwise "".
func FolderOf(name string) string {
	if hasDrive := len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\'); hasDrive {
		return path.Dir(strings.ReplaceAll(name, `\`, "/"))
	}
	if path.IsAbs(name) {
		return path.Dir(name)
	}
	return ""
}
