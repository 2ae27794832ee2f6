package systemd

import "github.com/kubeletargs/kubeletargs/internal/units"

// ExecStart returns the ExecStart= line that runs argv, with no newline.
// The program, argv[0], is an absolute path or a bare name.
func ExecStart(argv []string) (string, error) {
	return units.ExecStart(argv)
}

// Environment returns the Environment= line, with no newline, after which $name
// in ExecStart= expands to argv.
func Environment(name string, argv []string) (string, error) {
	return units.Environment(name, argv)
}

// EnvironmentFile returns the line of an environment file, with no newline,
// after which $name in ExecStart= expands to argv. Sourcing the line in sh sets
// the same variable and runs nothing. No argument may hold a line end.
func EnvironmentFile(name string, argv []string) (string, error) {
	return units.EnvironmentFile(name, argv)
}

// EnvironmentWords returns argv as text to paste into Environment='NAME=...',
// for a unit that expands $NAME. The text holds no single quote. The caller
// answers for the length of the whole assignment.
func EnvironmentWords(argv []string) (string, error) {
	return units.EnvironmentWords(argv)
}

// EnvironmentFileWord returns arg as text to paste, after a space, into the
// middle or the end of an unquoted value in an environment file, for a unit that
// expands the variable as $NAME. It is not for the start of a value, where quotes
// mean something else, nor for a file that a shell reads.
func EnvironmentFileWord(arg string) (string, error) {
	return units.EnvironmentFileWord(arg)
}

// EditEnvironmentFile returns the text of an environment file in which $name
// expands to argv. It puts the line of [EnvironmentFile] in place of each
// assignment of name, or at the end if there is none, and keeps every other byte.
// A new line ends as the last line does.
//
// It returns an error if systemd could not load the result, or if a quote that
// is never closed leaves it unclear what to keep.
func EditEnvironmentFile(text, name string, argv []string) (string, error) {
	return units.EditEnvironmentFile(text, name, argv)
}
