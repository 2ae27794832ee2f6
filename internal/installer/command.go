package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// ReadShell reads words for a POSIX shell, with or without the program.
func ReadShell(text string) Reading {
	argv, err := shellquote.Split(text)
	if err != nil {
		return failed(err)
	}
	words := locate(argv, text)
	assignments := 0
	for assignments < len(words) && isAssignment(words[assignments].Text) {
		assignments++
	}
	if args, ok := kubeletArguments(words[assignments:]); ok {
		return Reading{Words: args}
	}
	return Reading{Words: words}
}

// ReadArgv reads a JSON array of arguments, with or without the program.
func ReadArgv(text string) Reading {
	list, err := document.ParseJSON([]byte(text))
	if err != nil {
		return failed(err)
	}
	var r report.Report
	var words []kubeletargs.Word
	if list.Is(&r, document.List) {
		words = stringsIn(list, &r)
	}
	return Reading{Words: withoutProgram(words), Problems: r.Problems()}
}

// ReadNUL reads arguments that each end in a NUL byte, with or without the program.
func ReadNUL(text string) Reading {
	if text == "" {
		return Reading{}
	}
	argv := strings.Split(strings.TrimSuffix(text, "\x00"), "\x00")
	return Reading{Words: withoutProgram(locate(argv, ""))}
}

// ReadPowerShell reads a PowerShell array of arguments.
func ReadPowerShell(text string) Reading {
	argv, err := windows.ParseArray(text)
	return Reading{Words: locate(argv, text), Problems: kubeletargs.ProblemsOf(err), Windows: true}
}

// ReadWindows reads a Windows service's command line. The program is one that is
// known to be kubelet, whatever its name.
func ReadWindows(text, program string) Reading {
	// Windows splits only at spaces and tabs, so any other white space is part of an argument.
	argv, err := windows.Split(strings.Trim(strings.TrimPrefix(text, "\uFEFF"), " \t\r\n"))
	if err != nil {
		return failed(err)
	}
	command := locate(argv, text)
	reading := ReadCommand(command, program)
	reading.Problems = append(reading.Problems, AlteredByServiceManager(command)...)
	reading.Windows = true
	return reading
}

// ReadCommand reads a service's command, which must start kubelet or the given
// program. Any other program may add to its arguments, or ignore them.
func ReadCommand(command []kubeletargs.Word, program string) Reading {
	if len(command) == 0 || strings.HasPrefix(command[0].Text, "-") {
		return Reading{Words: command}
	}
	if args, ok := kubeletArguments(command); ok {
		return Reading{Words: args}
	}
	if command[0].Text == program {
		return Reading{Words: command[1:]}
	}
	return failed(kubeletargs.Problem{
		Code:   kubeletargs.Unresolved,
		Source: command[0].Source,
		Cause:  "the service runs a script or a program other than kubelet, so what kubelet gets cannot be known",
	})
}

// StartsKubelet reports whether a command runs kubelet with flags, and for more than
// its version or its help.
func StartsKubelet(command []kubeletargs.Word) bool {
	args, ok := kubeletArguments(command)
	onlyPrints := func(w kubeletargs.Word) bool {
		name, _, _ := cutArgument(w.Text)
		return name == "version" || name == "help" || name == "-h"
	}
	return ok && len(args) > 0 && strings.HasPrefix(args[0].Text, "-") && !slices.ContainsFunc(args, onlyPrints)
}

// withoutProgram returns the arguments of a command that starts kubelet. Anything
// else is all arguments, so that a word without its dashes is reported as stray.
func withoutProgram(words []kubeletargs.Word) []kubeletargs.Word {
	if args, ok := kubeletArguments(words); ok {
		return args
	}
	return words
}

// launchers are programs that run the rest of their command line as it stands.
var launchers = [...]string{
	"choom", "chroot", "chrt", "env", "exec", "hyperkube", "ionice", "kube-log-runner", "kubensenter", "nice", "nohup",
	"nsenter", "numactl", "prlimit", "setpriv", "setsid", "stdbuf", "sudo", "systemd-cat", "systemd-run", "taskset", "unshare",
}

// namingOptions are the launchers' options whose value is a name. After any other, a name is a program.
var namingOptions = [...]string{"-g", "-t", "-u", "--group", "--identifier", "--slice", "--unit", "--user"}

// kubeletArguments returns the words after kubelet, and whether the command starts
// it: at once, or through launchers and their options.
func kubeletArguments(command []kubeletargs.Word) ([]kubeletargs.Word, bool) {
	for i, word := range command {
		name := programName(word.Text)
		switch {
		case isKubelet(name):
			return command[i+1:], true
		case slices.Contains(launchers[:], name):
		case i == 0 || !suitsLauncher(word.Text, command[i-1].Text):
			return nil, false
		}
	}
	return nil, false
}

// programName returns the name of the program at a path, or "" if the word is an
// option or an assignment.
func programName(word string) string {
	if strings.HasPrefix(word, "-") || strings.Contains(word, "=") {
		return ""
	}
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	if stem, ok := strings.CutSuffix(strings.ToLower(name), ".exe"); ok {
		return stem
	}
	return name
}

// isKubelet also accepts a name with a version, such as kubelet-v1.34.3.
func isKubelet(name string) bool {
	version, ok := strings.CutPrefix(name, "kubelet")
	return ok && strings.Trim(version, "-_.v0123456789") == ""
}

// suitsLauncher reports whether a word can be a launcher's own: an option, its
// value, an assignment, or a number such as a priority or a CPU mask.
func suitsLauncher(word, previous string) bool {
	if strings.HasPrefix(word, "-") {
		name, _, _ := cutArgument(word)
		return !isKubeletFlag(name)
	}
	isOptionValue := slices.Contains(namingOptions[:], previous) && !strings.ContainsAny(word, `/\.`)
	isNewRoot := programName(previous) == "chroot"
	isNumber := word != "" && '0' <= word[0] && word[0] <= '9'
	return isAssignment(word) || isNumber || isOptionValue || isNewRoot
}

// isAssignment reports whether a word is NAME=value, and no flag without its dashes.
func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && name != "" && !strings.ContainsAny(name, "-./ ") && !isKubeletFlag(name)
}

// locate gives each argument the line of text on which its name next stands.
// Quoting may hide a name; from there on, arguments have only their index.
func locate(argv []string, text string) []kubeletargs.Word {
	words := make([]kubeletargs.Word, len(argv))
	line := 1
	for i, arg := range argv {
		name, _, _ := strings.Cut(arg, "=")
		before, after, found := strings.Cut(text, name)
		line += strings.Count(before, "\n")
		text = after

		words[i].Text = arg
		if found && name != "" {
			words[i].Line = line
		} else {
			words[i].Source = report.Index(i)
		}
	}
	return words
}
