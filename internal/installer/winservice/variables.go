package winservice

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// AlteredByServiceManager returns a problem for each word of a Windows service's command
// in which a variable may start. The service manager replaces %NAME% in the whole line
// before the line is split, and has no escape for it. So a name may span words.
//
// Each percent sign is paired with the next. Whether one that ends a pair can also start
// another depends on which variables the machine has.
func AlteredByServiceManager(command []kubeletargs.Word) kubeletargs.Problems {
	var r report.Report
	rest := strings.Join(installer.TextsOf(command), " ") + " "
	for _, word := range command {
		for i := range len(word.Text) {
			if startsWindowsVariable(rest[i:]) {
				r.Add(replacedByWindows(word, i))
				break
			}
		}
		rest = rest[len(word.Text)+len(" "):]
	}
	return r.Problems()
}

// startsWindowsVariable reports whether s starts with %NAME%.
//
// A name may hold nearly anything, as ProgramFiles(x86) does, but "=" only as its first
// character. We also take it that no name has "<", which cmd.exe reads as a redirection.
// That lets through memory.available<5%,nodefs.available<10%, which has no other spelling.
func startsWindowsVariable(s string) bool {
	rest, opened := strings.CutPrefix(s, "%")
	if !opened {
		return false
	}
	name, _, closed := strings.Cut(rest, "%")
	return closed && name != "" && !strings.Contains(name[1:], "=") && !strings.Contains(name, "<")
}

// replacedByWindows returns the problem of a word in which a variable starts at the offset.
func replacedByWindows(word kubeletargs.Word, offset int) kubeletargs.Problem {
	p := kubeletargs.Problem{
		Code:   kubeletargs.CannotCarry,
		Source: word.Source,
		Cause: "Windows takes the text between two percent signs in a service's command line for a variable, " +
			"and has no way to escape it; write out what the variable stands for",
	}
	name, value, _ := installer.CutArgument(word.Text)
	valueStart := len(word.Text) - len(value)
	if !strings.HasPrefix(word.Text, "--") || offset < valueStart {
		return p
	}
	p.Flag = setting.PlainName(name)
	p.Offset = offset - valueStart
	if setting.Lookup(p.Flag).Shown(value) == value {
		p.Text = value
	}
	return p
}
