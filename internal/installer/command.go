package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file tells where kubelet's own arguments start in a command.

// ReadCommand reads a service's command, which must start kubelet or what a format's
// option names. Any other program may add to its arguments, or ignore them.
func ReadCommand(command []kubeletargs.Word, option string) Reading {
	if len(command) == 0 || strings.HasPrefix(command[0].Text, "-") {
		return Reading{Words: command}
	}
	args, ok := KubeletArguments(command)
	if !ok {
		args, ok = cutLeadingWords(command, option)
	}
	if ok {
		return Behind(command, args)
	}
	return Failed(kubeletargs.Problem{
		Code:   kubeletargs.Unresolved,
		Source: command[0].Source,
		Cause:  "the service runs a script or a program other than kubelet, so what kubelet gets cannot be known",
	})
}

// IndexProgram returns the index of the program or script that a command runs, past any launchers
// and shells with their options and assignments. It returns -1 if there is none.
func IndexProgram(command []kubeletargs.Word) int {
	return slices.IndexFunc(command, func(w kubeletargs.Word) bool {
		name := programName(w.Text)
		return name != "" && name != "time" && !IsShell(w.Text) && !slices.Contains(launchers[:], name)
	})
}

// IsShell reports whether a word is the path of a shell.
func IsShell(word string) bool { return programName(word) == "sh" || programName(word) == "bash" }

// launchers are programs that run the rest of their command line as it stands.
var launchers = [...]string{
	"choom", "chroot", "chrt", "env", "exec", "hyperkube", "ionice", "kube-log-runner", "kubensenter", "nice", "nohup",
	"nsenter", "numactl", "prlimit", "setpriv", "setsid", "stdbuf", "sudo", "systemd-cat", "systemd-run", "taskset", "unshare",
}

// namingOptions are the launchers' options whose value is a name. After any other, a name is a program.
var namingOptions = [...]string{"-g", "-t", "-u", "--group", "--identifier", "--slice", "--unit", "--user"}

// KubeletArguments returns the words after kubelet, and whether the command starts
// it: at once, or through launchers and their options.
func KubeletArguments(command []kubeletargs.Word) ([]kubeletargs.Word, bool) {
	for i, word := range command {
		name := programName(word.Text)
		switch {
		case isKubelet(name) && !IsRootDir(word.Text):
			return command[i+1:], true
		case slices.Contains(launchers[:], name):
		case i == 0 || !suitsLauncher(word.Text, command[i-1].Text):
			return nil, false
		}
	}
	return nil, false
}

// SeemKubelets reports whether the arguments of a program that is not known are evidently kubelet's: one
// is, or nearly is, a flag that kubelet has or had, and no more are foreign to it than are typical of it. A flag of a
// single word, such as --config or --kubeconfig, is anybody's, and so outweighs no foreign one.
func SeemKubelets(t source.Text, args []kubeletargs.Word) bool {
	var own, typical, foreign int
	for _, arg := range args {
		name, _, _ := CutArgument(arg.Text)
		name = strings.ReplaceAll(name, "_", "-")
		switch {
		case !strings.HasPrefix(arg.Text, "--") || t.Mask().Hides(name):
		case kubelet.ByFlag(name) == kubelet.None && !isSlipForFlag(name):
			foreign++
		case strings.Contains(name, "-"):
			own++
			typical++
		default:
			own++
		}
	}
	return own > 0 && foreign <= typical
}

// isSlipForFlag reports whether a name of several words is one slip from a flag of kubelet's.
func isSlipForFlag(name string) bool {
	if !strings.Contains(name, "-") {
		return false
	}
	for s := range kubelet.WithFlags() {
		if report.IsNear(name, s.FlagName()) && report.Slips(name, s.FlagName()) <= 1 {
			return true
		}
	}
	return false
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
	return ok && IsVersionOrEmpty(version)
}

// IsVersionOrEmpty reports whether a text may follow "kubelet" in the name of the program.
func IsVersionOrEmpty(text string) bool { return strings.Trim(text, "-_.v0123456789") == "" }

// IsRootDir reports whether a path is kubelet's own folder, which has the program's name.
func IsRootDir(path string) bool {
	return strings.HasSuffix(path, kubelet.RootDir.Flag(kubelet.Newest).Default)
}

// suitsLauncher reports whether a word can be a launcher's own: an option, its
// value, an assignment, or a number such as a priority or a CPU mask.
func suitsLauncher(word, previous string) bool {
	if strings.HasPrefix(word, "-") {
		name, _, _ := CutArgument(word)
		return !IsKubeletFlag(name)
	}
	isOptionValue := slices.Contains(namingOptions[:], previous) && !strings.ContainsAny(word, `/\.`)
	isNewRoot := programName(previous) == "chroot"
	isNumber := word != "" && '0' <= word[0] && word[0] <= '9'
	return IsAssignment(word) || isNumber || isOptionValue || isNewRoot
}

// IsAssignment reports whether a word is NAME=value, and no flag without its dashes.
func IsAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && name != "" && !strings.ContainsAny(name, "-./ ") && !IsKubeletFlag(name)
}
