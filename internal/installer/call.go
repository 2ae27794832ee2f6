package installer

import (
	"path"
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
	isInTool := false
	for w := cutWord(text); w.text != ""; w = cutWord(w.rest) {
		isInTool = isInTool && !w.startsCommand || slices.Contains(tools[:], path.Base(w.text))
		isProse := previous == "the" || previous == "The" // as in the CIS benchmark
		if !isInTool && !isProse && namesKubelet(w.text) && startsWithFlags(w.rest) {
			return len(text) - len(w.rest) - len(w.text)
		}
		previous = w.text
	}
	return -1
}

// tools are programs that share flags such as --kubeconfig with kubelet, and to which "kubelet" is only a name.
var tools = [...]string{"helm", "kubeadm", "kubectl"}

func hasKubelet(text string) bool {
	return strings.Contains(text, "ubelet") || strings.Contains(text, "UBELET")
}

// A looseWord is a word of a command line or of a list of strings, in a language that is not known.
type looseWord struct {
	text          string // "" at the end
	rest          string // what follows it
	startsCommand bool
}

// cutWord returns the first word of a text.
func cutWord(text string) (w looseWord) {
	const marks = "\\^`" // that continue a line in a shell, cmd.exe and PowerShell
	start := 0
	isContinued := false
	for ; start < len(text); start++ {
		b := text[start]
		isMark := strings.IndexByte(marks, b) >= 0 && strings.HasPrefix(text[start+1:], "\n")
		if !isMark && !partsWords(b) {
			break
		}
		isContinued = isContinued || isMark || b == ','
		w.startsCommand = w.startsCommand || b == '\n' && !isContinued || b == ';' || b == '&' || b == '|'
	}
	end := start
	for end < len(text) && !partsWords(text[end]) {
		end++
	}
	w.text = text[start:end]
	w.rest = text[end:]
	return w
}

func partsWords(b byte) bool {
	switch b {
	case ' ', '\t', '\n', '"', '\'', ',', '[', ';', '&', '|':
		return true
	}
	return false
}

// programVariables are the names, folded, of variables that hold kubelet's path.
var programVariables = [...]string{"kubelet", "kubeletbin", "kubeletbinary", "kubeletexe", "kubeletpath"}

// namesKubelet reports whether a word is kubelet's path, or a variable that holds it.
func namesKubelet(word string) bool {
	if !hasKubelet(word) {
		return false
	}
	isProgramOption := strings.HasPrefix(word, "--entrypoint=") || strings.HasPrefix(word, "--exec=")
	if strings.HasPrefix(word, "--") && !isProgramOption { // such as --kubelet-dir=/data/kubelet
		return false
	}
	word = word[strings.LastIndexByte(word, '=')+1:] // as in command=kubelet
	if isVariable(word) && slices.Contains(programVariables[:], chars.Fold(strings.Trim(word, "$%{}()"))) {
		return true
	}
	isFolder := strings.HasSuffix(word, "lib/kubelet")
	return !isFolder && isKubelet(programName(strings.TrimLeft(word, "-@$("))) // make and systemd take "-" and "@" there
}

func isVariable(word string) bool {
	return strings.HasPrefix(word, "$") || strings.HasPrefix(word, "%")
}

// startsWithFlags reports whether a flag of kubelet's is among a text's first arguments.
// It looks past what any command may have there: variables, numbers and other long flags.
func startsWithFlags(text string) bool {
	const most = 8
	for range most {
		w := cutWord(text)
		if w.startsCommand {
			return false
		}
		word := w.text
		text = w.rest
		name, isLong := strings.CutPrefix(word, "--")
		flag := kubelet.ByFlag(name[:chars.Name.Span(name)])
		isNumber := word != "" && '0' <= word[0] && word[0] <= '9'
		switch {
		case isLong && flag != kubelet.None:
			return flag != kubelet.Version && flag != kubelet.Help
		case !isLong && !isNumber && !isVariable(word) && !strings.HasPrefix(word, "-v"):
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
