package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// writeWhole replaces a file in one step, or leaves it as it was. An existing file
// keeps its owner and mode, unless others could then read a secret. A new file is
// for its owner alone.
func writeWhole(name string, data []byte, isSecret bool) error {
	name, old, err := resolve(name)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".kubeletargs-*")
	if err != nil {
		return fmt.Errorf("writing %s: %w", name, errors.Unwrap(err))
	}
	defer os.Remove(temp.Name())
	defer temp.Close()

	mode := fs.FileMode(0o600)
	if old != nil {
		mode = old.Mode().Perm()
		if err := keepOwner(temp, old); err != nil {
			return fmt.Errorf("%s cannot be replaced and keep its owner: %w", name, errors.Unwrap(err))
		}
	}
	if isSecret {
		mode &^= 0o077
	}
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), name)
}

// resolve returns the file that a name leads to, so that a link stays a link, and
// what is there now, or nil.
func resolve(name string) (string, fs.FileInfo, error) {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return name, nil, nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return "", nil, err
	}
	if !info.Mode().IsRegular() {
		return "", nil, fmt.Errorf("%s is not a regular file", name)
	}
	name, err = filepath.EvalSymlinks(name)
	return name, info, err
}
