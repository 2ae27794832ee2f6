// Package shells tests shellquote and shellquote/windows against real shells,
// PowerShell and other parsers, and measures them beside their peers.
package shells
