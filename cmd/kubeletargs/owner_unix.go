//go:build unix

package main

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives f the user and group of the file that it will replace.
func keepOwner(f *os.File, old fs.FileInfo) error {
	owner := old.Sys().(*syscall.Stat_t)
	return f.Chown(int(owner.Uid), int(owner.Gid))
}
