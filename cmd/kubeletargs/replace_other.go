//go:build !unix || aix || solaris

package main

import (
	"io/fs"
	"os"
)

// The standard library has no way to do these here. The manual states the limit.

func lock(*os.File) error                   { return nil }
func hasOtherNames(fs.FileInfo) bool        { return false }
func keepOwner(*os.File, fs.FileInfo) error { return nil }
