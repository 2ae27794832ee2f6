// Package realwindows has Wine's service manager start services from the command lines that we write.
package realwindows
