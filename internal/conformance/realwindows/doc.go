// Package realwindows runs Windows programs under Wine: services with the command lines
// that we write, and the Windows kubelet as far as its validation.
package realwindows
