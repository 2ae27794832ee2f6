//go:build !linux

package main

// keepAttributes does nothing, since the standard library reads extended attributes only on Linux.
func keepAttributes(_, _ string, _ bool) error { return nil }
