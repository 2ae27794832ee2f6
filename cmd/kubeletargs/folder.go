package main

import (
	"io/fs"
	"os"
	"path/filepath"
)

// A machineFS is os.DirFS for any name that the machine has. That refuses one that is no UTF-8, such as a name in Latin-1.
type machineFS string

func (f machineFS) path(name string) string {
	return filepath.Join(string(f), filepath.FromSlash(name))
}

func (f machineFS) Open(name string) (fs.File, error) { return os.Open(f.path(name)) }

func (f machineFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(f.path(name)) }

func (f machineFS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(f.path(name)) }
