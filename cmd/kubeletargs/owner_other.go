//go:build !unix

package main

import (
	"io/fs"
	"os"
)

// keepOwner does nothing where a new file takes its rights from its folder.
func keepOwner(*os.File, fs.FileInfo) error { return nil }
