package winservice

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/units"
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
				r.Add(refuseSign(word, i, "Windows takes the text between two percent signs in a service's command line "+
					"for a variable, and has no way to escape it; write out what the variable stands for"))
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

// cutVariables returns a line without the bare words %NAME% that end it, and their names.
// These are the names that a template takes, so that each can be written for systemd too.
func cutVariables(line string) (start string, names []string) {
	for {
		blank := strings.LastIndexAny(line, blanks)
		inside, isOpened := strings.CutPrefix(line[blank+1:], "%")
		name, isClosed := strings.CutSuffix(inside, "%")
		if _, isName := units.SplitVariable("$" + name); blank < 0 || !isOpened || !isClosed || !isName {
			slices.Reverse(names)
			return line, names
		}
		line, names = strings.TrimRight(line[:blank], blanks), append(names, name)
	}
}

// misread returns the problems of a command that is followed by the named variables.
//
// Wine's RtlExpandEnvironmentStrings pairs percent signs from the left, and keeps both signs of a pair that
// is no variable. So after an odd number of them, the last pairs with the first sign of %NAME%, which then
// reaches kubelet as it stands. After an even number the variable is replaced.
func misread(command []kubeletargs.Word, more []string) kubeletargs.Problems {
	problems := AlteredByServiceManager(command)
	signs, last := 0, kubeletargs.Word{}
	for _, word := range command {
		if n := strings.Count(word.Text, "%"); n > 0 {
			signs, last = signs+n, word
		}
	}
	if len(more) == 0 || signs%2 == 0 {
		return problems
	}
	cause := "a service's percent signs pair up from the left, so this one would take the first of %" + report.Clip(more[0]) +
		"%, and the variable would not be replaced; give this flag in the variable or in a config file"
	return append(problems, refuseSign(last, strings.LastIndexByte(last.Text, '%'), cause))
}

// refuseSign returns the problem of the percent sign at an offset in a word.
func refuseSign(word kubeletargs.Word, offset int, cause string) kubeletargs.Problem {
	p := kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: word.Source, Cause: cause}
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
