package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kubeletargs/kubeletargs"
)

// An original is a file as it was when it was read, so that it can be replaced later without loss.
type original struct {
	path string      // with no link in it; see [roots.resolve]
	info fs.FileInfo // nil if there was no such file
	data []byte      // up to one byte past [kubeletargs.MaxText]
}

// readOriginal reads a file, which need not exist. Call it before reading anything that the new content depends on.
func readOriginal(path string) (original, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return original{path: path}, nil
	case err != nil:
		return original{}, err
	case !info.Mode().IsRegular():
		return original{}, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return original{}, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, kubeletargs.MaxText+1))
	return original{path: path, info: info, data: data}, err
}

// replace gives the file new content in one step, or leaves it as it is. It refuses if the file has changed since it
// was read. The file keeps its owner, mode, access list and other extended attributes. If it is new, or
// if makePrivate is set, it is for its owner alone.
func (o original) replace(data []byte, makePrivate bool) error {
	if err := o.replaceUnderLock(data, makePrivate); err != nil {
		return fmt.Errorf("%s was not written: %w", o.path, err)
	}
	return nil
}

func (o original) replaceUnderLock(data []byte, makePrivate bool) error {
	// The lock is the folder's, since the file may not exist, and is another one after each run.
	folder, err := os.Open(filepath.Dir(o.path))
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := lock(folder); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return fmt.Errorf("its folder cannot be locked: %w", err)
	}

	now, err := readOriginal(o.path)
	switch {
	case err != nil:
		return err
	case !now.holdsTheSameAs(o):
		return errors.New("something else changed it after it was read; run the command again")
	case now.info != nil && bytes.Equal(now.data, data) && !makePrivate:
		return nil
	case now.info != nil && hasOtherNames(now.info):
		return errors.New("it has other names (hard links), which would keep the old content; " +
			"write to a new file, and copy that over it")
	}
	return now.renameOver(data, makePrivate)
}

func (o original) holdsTheSameAs(other original) bool {
	if o.info == nil || other.info == nil {
		return o.info == nil && other.info == nil
	}
	return o.info.Size() == other.info.Size() && bytes.Equal(o.data, other.data)
}

// renameOver writes a file beside o, and then gives it o's name.
func (o original) renameOver(data []byte, makePrivate bool) error {
	temp, err := os.CreateTemp(filepath.Dir(o.path), ".kubeletargs-*") // which is for its owner alone
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	defer temp.Close()

	if _, err := temp.Write(data); err != nil {
		return err
	}
	if o.info != nil {
		if err := o.passRightsTo(temp, makePrivate); err != nil {
			return err
		}
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	return os.Rename(temp.Name(), o.path)
}

func (o original) passRightsTo(f *os.File, makePrivate bool) error {
	if err := keepOwner(f, o.info); err != nil {
		return fmt.Errorf("it would lose its owner: %w", err)
	}
	if err := keepAttributes(f.Name(), o.path, !makePrivate); err != nil {
		return fmt.Errorf("it would lose its extended attributes: %w", err)
	}
	mode := o.info.Mode()
	if makePrivate {
		mode &^= 0o077
	}
	return f.Chmod(mode)
}
