//go:build unix && !aix && !solaris

package main

import (
	"io/fs"
	"os"
	"syscall"
)

// lock waits until no other run holds f, and then holds it until it is closed.
func lock(f *os.File) error { return syscall.Flock(int(f.Fd()), syscall.LOCK_EX) }

func hasOtherNames(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

// keepOwner gives f the user and group of the file that it will replace.
func keepOwner(f *os.File, old fs.FileInfo) error {
	owner := old.Sys().(*syscall.Stat_t)
	return f.Chown(int(owner.Uid), int(owner.Gid))
}
