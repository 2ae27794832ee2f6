// Package talos holds our reading of Talos's machine configs against talosctl and a real API server.
package talos
