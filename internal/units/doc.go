// Package units writes and reads systemd's unit files and environment files. Package
// systemd is its public face, and holds the grammars, the full contracts and the tests.
// The readers of installers' files also ask it which variables hold flags.
package units
