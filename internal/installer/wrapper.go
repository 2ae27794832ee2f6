package installer

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file is about the option of a format that writes a whole command. That option gives the words before
// kubelet's flags: a program's path, which may have spaces, or a JSON array, such as ["nice", "/usr/bin/kubelet"].

// CommandOption returns the option that stands for the words.
func CommandOption(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// Package json would replace invalid UTF-8 in silence. Go's escape for it is no JSON, and so is refused later.
		quoted[i] = strconv.Quote(word)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

// leadingWords returns the words that an option stands for.
func leadingWords(option string) ([]string, error) {
	if !strings.HasPrefix(option, "[") {
		if strings.Contains(option, " /") { // no folder's name ends in a space, so a second path starts there
			const cause = `this is the path of one program; give a command as several words, such as ["/usr/bin/nice", "/usr/bin/kubelet"]`
			return nil, report.Errorf(kubeletargs.InvalidTarget, cause)
		}
		return []string{option}, nil
	}
	var words []string
	if json.Unmarshal([]byte(option), &words) != nil || len(words) == 0 || !utf8.ValidString(option) {
		const cause = `a command is a JSON array of printable strings, such as ["/usr/bin/nice", "/usr/bin/kubelet"]`
		return nil, report.Errorf(kubeletargs.InvalidTarget, cause)
	}
	if givesKubeletArguments(words) {
		const cause = "the command goes on after kubelet, where nothing would check it; put kubelet's flags in the set"
		return nil, report.Errorf(kubeletargs.InvalidTarget, cause)
	}
	return words, nil
}

// givesKubeletArguments reports whether some of the words are evidently kubelet's own. Behind
// a wrapper that we do not know, "kubelet" may also be the value of an option, such as --name.
func givesKubeletArguments(words []string) bool {
	command := make([]kubeletargs.Word, len(words))
	for i, word := range words {
		command[i].Text = word
	}
	if args, isKnown := KubeletArguments(command); isKnown {
		return len(args) > 0
	}
	for i, word := range slices.Backward(words) {
		if isKubelet(programName(word)) {
			return i+1 < len(words) && isFlagOfKubelet(words[i+1])
		}
	}
	return false
}

func isFlagOfKubelet(word string) bool {
	name, _, _ := setting.SplitFlag(word)
	return strings.HasPrefix(word, "-") && IsKubeletFlag(name)
}

// Behind returns the reading of kubelet's arguments, which end a command that starts it.
func Behind(command, args []kubeletargs.Word) Reading {
	reading := Reading{Words: args}
	if leading := command[:len(command)-len(args)]; isWrapper(TextsOf(leading)) {
		reading.Wrapper = &leading[0].Source
	}
	return reading
}

// isWrapper reports whether the words before kubelet's flags are other than kubelet's own path.
func isWrapper(leading []string) bool {
	return len(leading) != 1 || !isKubelet(programName(leading[0]))
}

// LostWrapper returns a warning if the set was read from behind a wrapper, and f writes a command that has none.
func (f Format) LostWrapper(set setting.Set) kubeletargs.Problems {
	if f.ParseTemplate == nil || set.Wrapper() == nil { // any other format holds only flags
		return nil
	}
	if words, _ := leadingWords(f.Option); isWrapper(words) { // the option has been checked
		return nil
	}
	remedy := f.Name + "=" + CommandOption([]string{"WRAPPER", "ARGUMENT", f.Option})
	cause := "kubelet is started through another program here, which is not in the output; " +
		"to keep it, name its words in the format, as in " + remedy
	return kubeletargs.Problems{{Code: kubeletargs.Unused, Warning: true, Source: *set.Wrapper(), Cause: cause}}
}

// Command returns the words that the option stands for, and then the canonical arguments.
func (o Output) Command(option string) ([]string, error) {
	words, err := leadingWords(option)
	return append(words, o.Argv()...), err
}

// cutLeadingWords returns the rest of a command that starts with the words that the option stands for.
func cutLeadingWords(command []kubeletargs.Word, option string) (rest []kubeletargs.Word, found bool) {
	words, err := leadingWords(option)
	if err != nil || len(command) < len(words) || !slices.Equal(TextsOf(command[:len(words)]), words) {
		return nil, false
	}
	return command[len(words):], true
}
