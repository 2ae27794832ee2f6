package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// A machineFS is os.DirFS for any name that the machine has. That refuses one that is no UTF-8, such as a name in Latin-1.
type machineFS string

func (f machineFS) path(name string) string {
	return filepath.Join(string(f), filepath.FromSlash(name))
}

// Open never waits, as it would for a named pipe. That also spares package os four system calls for each file.
func (f machineFS) Open(name string) (fs.File, error) {
	return os.OpenFile(f.path(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (f machineFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(f.path(name)) }

func (f machineFS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(f.path(name)) }
