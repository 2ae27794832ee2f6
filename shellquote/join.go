package shellquote

import (
	"fmt"
	"strings"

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
	size := 0
	for _, word := range argv {
		size += len(word) + len(" ")
	}
	if err := report.CheckSize(size - len(" ")); err != nil {
		return "", err
	}
	var b strings.Builder
	b.Grow(size + len("''")*len(argv))
	for i, word := range argv {
		c := classOf(word)
		if len(word) > report.MaxArg || c&quotable == 0 && chars.IndexNotText(word) >= 0 {
			return "", refuse(argv)
		}
		if i > 0 {
			b.WriteByte(' ')
		}
		// zsh replaces =name with the path of that program.
		if c&bare != 0 && word != "" && word[0] != '=' && (i > 0 || commandSyntax(word) == "") {
			b.WriteString(word)
			continue
		}
		b.WriteByte('\'')
		if c&quotable != 0 {
			b.WriteString(word)
		} else {
			writeEscaped(&b, word)
		}
		b.WriteByte('\'')
	}
	if err := report.CheckSize(b.Len()); err != nil {
		return "", err
	}
	return b.String(), nil
}

// writeEscaped writes a word that stands between single quotes, and may have some of its own.
func writeEscaped(b *strings.Builder, word string) {
	for quote := strings.IndexByte(word, '\''); quote >= 0; quote = strings.IndexByte(word, '\'') {
		b.WriteString(word[:quote])
		b.WriteString(`'\''`)
		word = word[quote+1:]
	}
	b.WriteString(word)
}

// refuse returns a problem for each word that no line can hold. No argument can
// hold NUL, and yash stops reading at invalid UTF-8.
func refuse(argv []string) error {
	var r report.Report
	for i := 0; i < len(argv) && !r.Full(); i++ {
		word := argv[i]
		if len(word) > report.MaxArg {
			r.Add(report.ArgProblem(kubeletargs.Limit, i, word, report.MaxArg, tooLong))
		} else if at := chars.IndexNotText(word); at >= 0 {
			cause := fmt.Sprintf("has %s at byte %d, which not every shell can pass on", report.Char(word[at:]), at)
			r.Add(report.ArgProblem(kubeletargs.CannotCarry, i, word, at, cause))
		}
	}
	return r.Err()
}
