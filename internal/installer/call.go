package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// IndexCall returns the offset of the first word in a text that looks like a call of kubelet,
// or -1. The text may be in any language: a Makefile, a batch file, a JSON array.
// A call needs a flag of kubelet's, since "systemctl enable kubelet --now" is none.
func IndexCall(text string) int {
	if !hasKubelet(text) {
		return -1
	}
	previous := ""
	for word, rest := cutWord(text); word != ""; word, rest = cutWord(rest) {
		isProse := previous == "the" || previous == "The" // as in the CIS benchmark
		if namesKubelet(word) && !isProse && startsWithFlags(rest) {
			return len(text) - len(rest) - len(word)
		}
		previous = word
	}
	return -1
}

func hasKubelet(text string) bool {
	return strings.Contains(text, "ubelet") || strings.Contains(text, "UBELET")
}

// partsWords reports whether a byte stands between words in a command line or in a list of strings.
func partsWords(b byte) bool {
	switch b {
	case ' ', '\t', '\n', '"', '\'', ',', '[':
		return true
	}
	return false
}

// cutWord returns the first word of a text, which is "" if it has none, and what follows it.
func cutWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && partsWords(text[start]) {
		start++
	}
	end := start
	for end < len(text) && !partsWords(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

// programVariables are the names, folded, of variables that hold kubelet's path.
var programVariables = [...]string{"kubelet", "kubeletbin", "kubeletbinary", "kubeletexe", "kubeletpath"}

// namesKubelet reports whether a word is kubelet's path, or a variable that holds it.
func namesKubelet(word string) bool {
	if !hasKubelet(word) {
		return false
	}
	if word[0] == '-' && !strings.Contains(word, "=/") { // a name, as in --service=kube-system/kubelet
		return false
	}
	word = word[strings.LastIndexByte(word, '=')+1:] // as in command=kubelet
	if isVariable(word) && slices.Contains(programVariables[:], chars.Fold(strings.Trim(word, "$%{}()"))) {
		return true
	}
	isFolder := strings.HasSuffix(word, "lib/kubelet")
	return !isFolder && isKubelet(programName(strings.TrimLeft(word, "@$(")))
}

func isVariable(word string) bool {
	return strings.HasPrefix(word, "$") || strings.HasPrefix(word, "%")
}

// startsWithFlags reports whether a flag of kubelet's is among a text's first arguments.
// It looks past what any command may have there: variables, numbers and other long flags.
func startsWithFlags(text string) bool {
	const most = 8
	isContinued := false
	for range most {
		word, rest := cutWord(text)
		gap := text[:len(text)-len(rest)-len(word)]
		if strings.Contains(gap, "\n") && !isContinued && !strings.Contains(gap, ",") {
			return false
		}
		text = rest
		isContinued = word == `\` || word == "^" || word == "`" // in a shell, cmd.exe and PowerShell

		name, isLong := strings.CutPrefix(word, "--")
		flag := kubelet.ByFlag(name[:chars.Name.Span(name)])
		isNumber := word != "" && '0' <= word[0] && word[0] <= '9'
		switch {
		case isLong && flag != kubelet.None:
			return flag != kubelet.Version && flag != kubelet.Help
		case !isLong && !isContinued && !isNumber && !isVariable(word) && !strings.HasPrefix(word, "-v"):
			return false
		}
	}
	return false
}

// callsKubelet reports whether a map, such as a pod's container, has a command that starts kubelet.
func callsKubelet(n *document.Node) bool {
	if n.Kind != document.Map {
		return false
	}
	var words []string
	for _, key := range [...]string{"entrypoint", "command", "args"} {
		part := n.Peek(key)
		if part.Text != "" {
			words = append(words, part.Text)
		}
		for i := range part.Children {
			words = append(words, part.Children[i].Text)
		}
	}
	return IndexCall(strings.Join(words, " ")) >= 0
}
