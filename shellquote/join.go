package shellquote

import (
	"fmt"
	"sync"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Quote returns text that a shell reads as word at any position in a command,
// the first included. It refuses what [Join] refuses.
func Quote(word string) (string, error) { return Join([]string{word}) }

// Join returns a line that a shell reads as argv. The line can be a whole
// command, or follow a program's name.
//
// Join refuses NUL and invalid UTF-8 with the code [kubeletargs.CannotCarry],
// and a word or line that is too long with [kubeletargs.Limit].
func Join(argv []string) (string, error) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	line := (*buffer)[:0] // with a space after each word
	for i, word := range argv {
		if len(word) > report.MaxArg {
			return "", refuse(argv, i)
		}
		c := classOf(word)
		switch {
		// zsh replaces =name with the path of that program.
		case c&bare != 0 && word != "" && word[0] != '=' && (i > 0 || commandSyntax(word) == ""):
			line = append(line, word...)
		case c&quotable != 0:
			line = append(line, '\'')
			line = append(line, word...)
			line = append(line, '\'')
		case chars.IndexNotText(word) < 0:
			line = appendEscaped(line, word)
		default:
			return "", refuse(argv, i)
		}
		if err := report.CheckSize(len(line)); err != nil {
			return "", err
		}
		line = append(line, ' ')
	}
	*buffer = line // which may have grown
	return string(line[:max(len(line)-len(" "), 0)]), nil
}

// buffers holds room for lines, whose length is known only once each word has been read.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// appendEscaped appends a word in single quotes, though it may have some of its own.
func appendEscaped(line []byte, word string) []byte {
	line = append(line, '\'')
	for _, b := range []byte(word) {
		if b == '\'' {
			line = append(line, `'\''`...)
		} else {
			line = append(line, b)
		}
	}
	return append(line, '\'')
}

// refuse returns a problem for each word that no line can hold, from the first such word
// on. No argument can hold NUL, and yash stops reading at invalid UTF-8.
func refuse(argv []string, first int) error {
	var r report.Report
	size := 0 // no more is read than a line could hold
	for i := first; i < len(argv) && size <= kubeletargs.MaxText && !r.Full(); i++ {
		word := argv[i]
		size += len(word) + len(" ")
		if len(word) > report.MaxArg {
			r.Add(report.ArgProblem(kubeletargs.Limit, i, word, report.MaxArg, tooLong))
		} else if at := chars.IndexNotText(word); at >= 0 {
			cause := fmt.Sprintf("has %s at byte %d, which not every shell can pass on", report.Char(word[at:]), at)
			r.Add(report.ArgProblem(kubeletargs.CannotCarry, i, word, at, cause))
		}
	}
	return r.Err()
}
