package find

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file is the one filter on whole files, for speed. A file is parsed only if it has
// the words without which no reader takes it and the last pass does not name it.

// signsOfMentions returns the signs without which the last pass names nothing.
func signsOfMentions(installers installer.List) *signs {
	s := new(signs)
	s.add(aName, "*kubelet*", "*Kubelet*")
	s.add(anything, "*KUBELET*")
	for _, i := range installers {
		s.add(anything, i.Keys...)
	}
	for file := range installers.Files() {
		for _, pattern := range file.Paths {
			literal, _, _ := strings.Cut(pattern, "*")
			s.add(anything, literal+"*")
		}
	}
	return s
}

// signsOf returns those signs, and the ones without which no reader takes a text.
func signsOf(installers installer.List) *signs {
	s := signsOfMentions(installers)
	s.add(anything, "*ransfer-Encoding", "*ransfer-encoding") // under which MIME hides its parts
	for kind := range installers.Kinds() {
		s.add(alone, kind.Signs...)
		if kind.Signs == nil {
			s.add(alone, kind.Name)
		}
		if !kind.IsPassive() && strings.Contains(kind.Group, ".") { // in which a kind may be misspelt
			s.add(alone, kind.Group+"/v*")
		}
	}
	for program := range installers.Programs() {
		s.add(anything, program.Signs...)
	}
	for file := range installers.Files() {
		s.add(anything, file.MediaType)
	}
	return s
}

// longNameSigns returns the signs of kubelet's flags and fields in a folded text.
var longNameSigns = sync.OnceValue(func() *signs {
	s := new(signs)
	for folded, isLong := range longNames() {
		if isLong {
			s.add(anything, folded)
		}
	}
	return s
})

// mayGiveSettings reports whether a text has a sign. A word that merely has "kubelet" in it, as the name of a role
// or a volume does, can only open a block, and so needs a flag or a field as well. So does the word as an item of a list.
func mayGiveSettings[Text bytesOrString](f *Finder, text Text) bool {
	opensBlock, mayBeProgram := false, false
	end := 0 // of the last such word
	for at, found := range signsIn(f.signs, text) {
		if found != "kubelet" && found != "Kubelet" {
			return true
		}
		if at < end {
			continue
		}
		var start int
		start, end = wordAround(text, at)
		before, word, after := between(text, start-len("/var/lib/"), start), string(text[start:end]), between(text, end, end+8)
		switch {
		case installer.IsRootDir(before + word):
		case f.names.has(word):
			return true
		case standsForKubelet(word) && endsItem(after) && !strings.HasSuffix(before, "/"): // as the key in a patch's path is
			opensBlock, mayBeProgram = true, true
		case standsForKubelet(word):
			return true
		case word[0] != '-':
			opensBlock = true
		}
	}
	if mayBeProgram && hasOption(string(text)) {
		return true
	}
	return opensBlock && hasSign(longNameSigns(), chars.AppendFolded(make([]byte, 0, len(text)), text))
}

// endsItem reports whether the text after a word makes it an item, as in {job="kubelet"} or ["kubelet", "proxy"]. It is then
// no key, and a shell would take the comma or the brace for a part of the word.
func endsItem(after string) bool {
	rest := strings.TrimLeft(after, `\"'`)
	return strings.HasPrefix(rest, ",") || rest != after && strings.HasPrefix(rest, "}")
}

// hasOption reports whether a text has "--" before a letter.
func hasOption(text string) bool {
	for found := true; found; {
		if _, text, found = strings.Cut(text, "--"); text != "" && chars.IsLetter(text[0]) {
			return true
		}
	}
	return false
}

// wordAround returns the bounds of the name in which an offset lies.
func wordAround[Text bytesOrString](text Text, at int) (start, end int) {
	start, end = at, at
	for start > 0 && chars.Name.Has(text[start-1]) {
		start--
	}
	for end < len(text) && chars.Name.Has(text[end]) {
		end++
	}
	return start, end
}

// standsForKubelet reports whether a word may be the program, a key for its settings, or one setting, as kubelet_max_pods is.
func standsForKubelet(word string) bool {
	for piece := range strings.SplitSeq(chars.Fold(word), ".") {
		_, after, found := strings.Cut(piece, "kubelet")
		if found && (installer.IsVersionOrEmpty(after) || longNames()[after] || strings.HasSuffix(after, "kubelet")) {
			return true
		}
	}
	return false
}

// mayMatter reports whether a file and its drop-ins may give settings, by their names or their contents.
func (f *Finder) mayMatter(files []source.File) bool {
	return len(files) > 1 || slices.ContainsFunc(files, func(file source.File) bool {
		isWide := bytes.HasPrefix(file.Data, []byte("\xff\xfe")) || bytes.HasPrefix(file.Data, []byte("\xfe\xff")) // UTF-16
		return isWide || f.isNamedSo(file.Name) || f.startsSo(file.Data) || mayGiveSettings(f, file.Data)
	})
}

func (f *Finder) isNamedSo(name string) bool {
	return hasKubelet(path.Base(name)) || f.installers.FileAt(source.WithoutTemplateEnding(name)) != nil
}

// startsSo reports whether a file's first word is one that some kind starts with.
func (f *Finder) startsSo(data []byte) bool {
	word := firstWord(data)
	for kind := range f.installers.Kinds() {
		if kind.Starts != nil && kind.Starts(word) {
			return true
		}
	}
	return false
}

// firstWord returns the first letters of a file that are in no comment or directive of YAML's.
func firstWord(data []byte) string {
	for line := range bytes.Lines(data) {
		start := bytes.IndexFunc(line, func(r rune) bool { return r == '#' || r == '%' || unicode.IsLetter(r) })
		if start < 0 || !chars.IsLetter(line[start]) {
			continue
		}
		size := bytes.IndexFunc(line[start:], func(r rune) bool { return !unicode.IsLetter(r) })
		return string(line[start : start+max(size, 0)])
	}
	return ""
}
