package find

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file is the one rule for what looks like kubelet's settings, in any language. A line is named if it
//
//   - gives a value to a key, option or variable under which an installer takes those, or
//   - gives one of kubelet's flags or fields under the word "kubelet": after it in a command, in a block
//     that it opens, or in a file that is named for it. The path of an installer's file counts as that word,
//     and the word within a sentence does not.
//
// All of its words come from the list of installers and from the catalogue.

// names are the keys under which some installers take settings.
type names struct {
	folded []string // those with "kubelet" in them, which count in any spelling and after any prefix
	exact  []string

	signs      *signs
	installers installer.List // whose files count as the word "kubelet"
}

func namesOf(installers installer.List) names {
	var keys []string
	for _, i := range installers {
		keys = append(keys, i.Keys...)
	}
	for v := range installers.Variables() {
		keys = append(keys, v.Name)
	}
	n := names{installers: installers, signs: signsOfMentions(installers)}
	for _, key := range keys {
		if hasKubelet(key) {
			n.folded = append(n.folded, chars.Fold(strings.ReplaceAll(key, " ", "")))
		} else {
			n.exact = append(n.exact, key)
		}
	}
	return n
}

func (n *names) has(word string) bool {
	if hasKubelet(word) {
		folded := chars.Fold(strings.ReplaceAll(word, ".", ""))
		isKey := func(key string) bool { return strings.HasSuffix(folded, key) || strings.HasSuffix(folded, key+"s") }
		return slices.ContainsFunc(n.folded, isKey)
	}
	return slices.ContainsFunc(n.exact, func(key string) bool {
		rest, found := strings.CutPrefix(word, key)
		return found && (rest == "" || rest[0] == '.') || strings.TrimLeft(word, "-") == key
	})
}

// longNames holds, folded, the names of those flags and fields that have several words. A
// single one, such as "port" or "config", is anybody's.
var longNames = sync.OnceValue(func() map[string]bool {
	long := map[string]bool{}
	for s := range kubelet.WithFlags() {
		long[chars.Fold(s.FlagName())] = strings.Contains(s.FlagName(), "-")
	}
	for s := range kubelet.WithFields("") {
		name, _, _ := strings.Cut(s.FieldPath(), ".")
		long[chars.Fold(name)] = name != strings.ToLower(name)
	}
	return long
})

func hasKubelet(text string) bool {
	if len(text) < len("kubelet") {
		return false
	}
	return strings.Contains(text, "kubelet") || strings.Contains(text, "Kubelet") || strings.Contains(text, "KUBELET")
}

// closed is the depth of no block.
const closed = math.MaxInt

// mentions applies the rule to the lines of a text, or to the keys and values of a tree, in order.
type mentions struct {
	names *names
	lines []int // that were named

	// What lies deeper than these stands under a word with "kubelet" in it, and under the program itself.
	word, program int
	programLine   int
	key           string // the last key that ends in "kubelet", while the block that it opens goes on
	keyDepth      int
	named         int // what lies deeper than this belongs to a line that has been named
}

func newMentions(n *names, isUnderKubelet bool) *mentions {
	m := &mentions{names: n, word: closed, program: closed, named: closed}
	if isUnderKubelet {
		m.word = -1
	}
	return m
}

// readText reads a text in any language. A line's depth is its indentation, and one that continues another lies deeper.
func (m *mentions) readText(text string) {
	continues := closed // the depth of the line that the next one continues
	for number, line := range source.Numbered(text) {
		content := strings.TrimLeft(line, " \t")
		depth := len(line) - len(content)
		content = strings.TrimSpace(content)
		if content == "" || content[0] == '#' || strings.HasPrefix(content, "//") {
			continue
		}
		if continues != closed {
			depth = continues + 1
		}
		m.read(content, depth, number, false)

		// As a shell, cmd.exe and PowerShell continue a line.
		if isContinued := strings.ContainsAny(content[len(content)-1:], "\\^`"); !isContinued {
			continues = closed
		} else if continues == closed {
			continues = depth
		}
	}
}

// read reads one line, key or value.
func (m *mentions) read(text string, depth, line int, isKey bool) {
	for _, open := range []*int{&m.word, &m.program, &m.named} {
		if depth <= *open {
			*open = closed
		}
	}
	if depth <= m.keyDepth {
		m.key = ""
	}
	if m.named != closed || m.word == closed && !hasSign(m.names.signs, text) {
		return
	}
	word, program := m.word, m.program
	for w := cutWord(text); w.text != ""; w = cutWord(w.rest) {
		if w.startsCommand {
			m.word, m.program = word, program
		}
		isGiven := isKey || w.isGiven()
		if isGiven && m.isSetting(w.text) {
			if m.program != closed {
				line, depth = m.programLine, m.program
			}
			m.lines, m.named = append(m.lines, line), depth
			return
		}
		isFile := w.text[0] == '/' && m.names.installers.FileAt(w.text) != nil
		if w.text[0] == '-' || !speaksOfKubelet(w.text) && !isFile {
			continue
		}
		if isProse(text, w) {
			continue
		}
		opens := depth
		if !isKey && w.text == text && (isProgram(w.text) || isFile) {
			opens = depth - 2 // a value that is the word alone, such as a container's command, speaks for the keys beside its own
		}
		m.word = min(m.word, opens)
		if isProgram(w.text) {
			m.program, m.programLine = min(m.program, opens), line
		}
		if isGiven && strings.HasSuffix(strings.ToLower(w.text), "kubelet") {
			m.key, m.keyDepth = w.text, depth
		}
	}
}

// isSetting reports whether a word that is given a value, or is an option, is named by the rule.
func (m *mentions) isSetting(word string) bool {
	if m.names.has(word) || m.key != "" && m.names.has(m.key+word) {
		return true
	}
	if m.word == closed && !hasKubelet(word) {
		return false
	}
	folded := chars.Fold(word[strings.LastIndexByte(word, '.')+1:])
	if _, after, found := strings.Cut(folded, "kubelet"); found && word[0] != '-' && hasKubelet(word) && longNames()[after] {
		return true // as in kubelet_max_pods
	}
	if m.word != closed && longNames()[folded] {
		return true
	}
	name, isOption := strings.CutPrefix(word, "--")
	flag := kubelet.ByFlag(name)
	return m.program != closed && isOption && flag != kubelet.None && flag != kubelet.Version && flag != kubelet.Help
}

// isProse reports whether a word of a text is "kubelet" within a sentence.
func isProse(text string, w looseWord) bool {
	const name = "kubelet"
	if w.hasValue || len(w.text) < len(name) || !strings.EqualFold(w.text[:len(name)], name) {
		return false
	}
	start := len(text) - len(w.rest) - len(w.text)
	return isInSentence(text[:start], text[start+len(name):])
}

// speaksOfKubelet reports whether a word, or the last name of a path, has "kubelet" in it. Kubelet's own folder does not.
func speaksOfKubelet(word string) bool {
	if !hasKubelet(word) {
		return false
	}
	return hasKubelet(word[strings.LastIndexAny(word, `/\`)+1:]) && !installer.IsRootDir(word)
}

// isProgram reports whether a word is kubelet's path, or a variable that is called just that.
func isProgram(word string) bool {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	return name == "kubelet" || name == "KUBELET" || strings.EqualFold(name, "kubelet.exe")
}

// A looseWord is a name, a path or an option in a line of any language.
type looseWord struct {
	text string // "" at the end
	rest string // what follows it

	startsCommand bool
	hasValue      bool // it is an option with "="
	isUse         bool // it is a variable that is being read
}

// cutWord returns the first word of a text. A comment ends the text.
func cutWord(text string) looseWord {
	inWord := func(b byte) bool { return chars.Name.Has(b) || b == '/' || b == '\\' }
	start := 0
	for start < len(text) && !inWord(text[start]) {
		start++
	}
	end := start
	for end < len(text) && inWord(text[end]) {
		end++
	}
	between := text[:start]
	if strings.Contains(between, " #") {
		return looseWord{}
	}
	w := looseWord{text: text[start:end], rest: text[end:]}
	w.startsCommand = strings.ContainsAny(between, ";&|") && strings.Contains(between, " ") // and so is not within a pattern
	w.isUse = strings.HasSuffix(strings.TrimRight(between, "{("), "$")
	if value, hasValue := strings.CutPrefix(w.rest, "="); hasValue && strings.HasPrefix(w.text, "--") {
		w.hasValue = true
		// The value of an option is no key or program, unless it is in quotes and may hold more options.
		size := strings.IndexAny(value, " \t\"'")
		if size < 0 {
			size = len(value)
		}
		w.rest = value[size:]
	}
	return w
}

// isGiven reports whether the word is an option, or a key or a variable with something after it that is not empty.
func (w looseWord) isGiven() bool {
	if strings.HasPrefix(w.text, "-") {
		return w.hasValue || !startsSentence(w.rest)
	}
	rest := strings.TrimLeft(w.rest, `"' +`)
	if w.isUse || rest == "" || !strings.ContainsAny(rest[:1], "=:{]") || strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "{{") {
		return false
	}
	switch strings.Trim(rest, "=: ,;") {
	case `""`, "''", "[]", "{}", "null":
		return false
	}
	return true
}

// startsSentence reports whether a text starts with two words of letters alone, as it does after an option that prose speaks of.
func startsSentence(text string) bool {
	for range 2 {
		rest, isApart := strings.CutPrefix(text, " ")
		if text = strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz"); !isApart || text == rest {
			return false
		}
	}
	return true
}
