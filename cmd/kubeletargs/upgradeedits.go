package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/upgrade"
)

// An editor works out the edits of a run. Each reads the files as the edits before it would leave them.
type editor struct {
	*command
	surroundings func() upgrade.Surroundings // which are looked for only if there is something to remove
	files        []*editedFile
}

// An editedFile is one file of this machine, by however many names the inputs reach it.
type editedFile struct {
	old   original
	draft draft
	upgrade.Edit
}

// edits are what --write does in a run, or would do.
type edits struct {
	removals []upgrade.Removal
	kept     []upgrade.Kept
}

// edit takes what can simply go out of the files of an input.
func (e *editor) edit(in upgradeInput) error {
	if in.piped != nil {
		return nil
	}
	var failure error
	for pending := []upgrade.Found{in.later}; len(pending) > 0; pending = pending[1:] {
		for _, file := range pending[0].Files() {
			left, err := e.removeFrom(in.name, file, pending[0])
			failure = errors.Join(failure, err)
			// A repeat is reported only where it was last written, so a cut may bring one in another file to light.
			if slices.ContainsFunc(left.Files(), func(other string) bool { return other != file }) {
				pending = append(pending, left)
			}
		}
	}
	return failure
}

// removeFrom edits one file of an input, in which later was found. If it cut anything, it returns what is left.
func (e *editor) removeFrom(input, file string, later upgrade.Found) (upgrade.Found, error) {
	name := filepath.FromSlash(file)
	if root, isNode := strings.CutPrefix(input, "node:"); isNode {
		name = filepath.Join(root, name)
	} else if info, err := os.Stat(input); err == nil && info.IsDir() {
		input = asInput(name) // so that the rest of the folder is not read again
	}
	f, err := e.open(name)
	if err != nil || f == nil {
		return upgrade.Found{}, err
	}
	if len(f.old.data) > kubeletargs.MaxText { // it then holds only the file's start
		f.Kept = later.TooLarge(file)
		f.KeptBefore = f.Kept
		return upgrade.Found{}, nil
	}
	over := drafts{&f.draft}
	for _, other := range e.files {
		if other.Removals != nil {
			over = append(over, &other.draft)
		}
	}
	read := func(text string) upgrade.Found {
		f.draft.text = text
		found, err := e.found(input, e.target.Version, over)
		found.Problems = append(found.Problems, kubeletargs.ProblemsOf(err)...) // with a new problem, no cut is kept
		return found
	}
	removedBefore := len(f.Removals)
	left := f.Remove(upgrade.File{Name: file, Read: read, Surroundings: e.surroundings()})
	if f.draft.text = f.Text; len(f.Removals) == removedBefore {
		return upgrade.Found{}, nil
	}
	return left, nil
}

// open returns the file that a name leads to, or nil if there is none.
func (e *editor) open(name string) (*editedFile, error) {
	path, err := rootsOf(e.inputs).resolve(name)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(e.files, func(f *editedFile) bool { return f.old.path == path }); i >= 0 {
		return e.files[i], nil
	}
	old, err := readOriginal(path)
	if err != nil || old.info == nil {
		return nil, err
	}
	f := &editedFile{old: old, draft: draft{name: path, info: old.info}, Edit: upgrade.NewEdit(string(old.data))}
	e.files = append(e.files, f)
	return f, nil
}

// finish returns the edits, and with --write replaces their files. Those of a file that was not written are left out.
func (e *editor) finish() (done edits, failure error) {
	for _, f := range e.files {
		kept := f.KeptBefore // with the lines of the errors beside it
		if e.write && f.Removals != nil {
			if err := f.old.replace([]byte(f.Text), false); err != nil {
				failure = errors.Join(failure, err)
				continue
			}
			kept = f.Kept
		}
		done.removals, done.kept = append(done.removals, f.Removals...), append(done.kept, kept...)
	}
	return done, failure
}

// asInput returns the input that reads a file of a folder: the file whose drop-in it is, or else itself.
func asInput(name string) string {
	if main, isDropIn := strings.CutSuffix(filepath.Dir(name), ".d"); isDropIn && filepath.Ext(main) != "" {
		if info, err := os.Lstat(main); err == nil && info.Mode()&fs.ModeType == 0 {
			name = main
		}
	}
	if filepath.IsAbs(name) {
		return name
	}
	return "." + string(filepath.Separator) + name // which no one takes for a prefix
}
