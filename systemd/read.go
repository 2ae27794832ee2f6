package systemd

import (
	"io/fs"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/units"
)

// ParseExecStart returns the command, program first, that text runs. The text is
// one ExecStart= line, or a whole unit file or drop-in; lines before any section
// header count as being in [Service].
//
// Variables come from the text's own Environment= lines. Any other variable, and
// any specifier but %%, is a [kubeletargs.Unresolved] error: see [Resolve].
func ParseExecStart(text string) ([]kubeletargs.Word, error) {
	return wordsOrError(units.ParseExecStart(text))
}

// ParseEnvironment returns the words to which $name expands after text, which is
// one Environment= line, or a whole unit file or drop-in as for [ParseExecStart].
// It is an error if systemd would lose or change anything written for name, and
// a [kubeletargs.Unresolved] one if text does not assign it.
func ParseEnvironment(name, text string) ([]kubeletargs.Word, error) {
	return wordsOrError(units.ParseEnvironment(name, text))
}

// ParseEnvironmentFile returns the words to which $name expands after text, which is an
// environment file or one line of one. It is an error if systemd would lose or change
// anything written for name, and a [kubeletargs.Unresolved] one if text does not assign it.
func ParseEnvironmentFile(name, text string) ([]kubeletargs.Word, error) {
	return wordsOrError(units.ParseEnvironmentFile(name, text))
}

// wordsOrError returns no words with an error. So that is not strict, since a waiver would leave nothing to use.
func wordsOrError(words []kubeletargs.Word, err error) ([]kubeletargs.Word, error) {
	if err == nil {
		return words, nil
	}
	problems := slices.Clone(kubeletargs.ProblemsOf(err))
	for i := range problems {
		problems[i].Strict = false
	}
	return nil, problems.Err()
}

// Resolve returns the arguments, program first, with which the system's manager
// would start a service on the machine whose files are in root. The unit is a name
// such as "kubelet.service", or just "kubelet". Each word has the path in root and
// the line where it was written.
//
// The problems are errors where something written for the command never arrives,
// or cannot be known from the files, and otherwise warnings. There are words
// despite errors, unless systemd would not start the program or a limit is passed.
// A missing unit is [kubeletargs.Unreadable].
//
// If root has the methods ReadLink and Lstat, as [os.DirFS] has from Go 1.25,
// symbolic links are followed as the machine would follow them, and none leads
// out of root. Only regular files are opened.
func Resolve(root fs.FS, unit string) ([]kubeletargs.Word, kubeletargs.Problems) {
	return units.Resolve(root, unit)
}
