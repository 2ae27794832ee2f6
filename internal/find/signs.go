package find

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// signs is the one filter on whole files, for speed. A file is parsed only if it has a word without which
// no reader takes it and the last pass does not name it. It searches for all the words in one pass.
type signs struct {
	// starts holds, by the hash of a sign's first four bytes, the signs that may start there.
	starts [1 << hashBits][]sign
	isUsed [1 << hashBits]bool
}

// A sign is a word to search for.
type sign struct {
	text               string
	mayFollow, mayGoOn bool // letters may stand before it, and after it
	isName             bool // it is a key or a value, and so does not count within a sentence
}

const hashBits = 12

func hashAt[Text bytesOrString](text Text, i int) uint32 {
	const spread = 2654435761 // Knuth's multiplier
	four := text[i : i+4]
	return (uint32(four[0]) | uint32(four[1])<<8 | uint32(four[2])<<16 | uint32(four[3])<<24) * spread >> (32 - hashBits)
}

type bytesOrString interface{ []byte | string }

// signsOfMentions returns the signs without which the last pass names nothing.
func signsOfMentions(installers installer.List) *signs {
	s := new(signs)
	s.add(true, "*kubelet*", "*Kubelet*")
	s.add(false, "*KUBELET*")
	for _, i := range installers {
		s.add(false, i.Keys...)
	}
	for file := range installers.Files() {
		for _, pattern := range file.Paths {
			literal, _, _ := strings.Cut(pattern, "*")
			s.add(false, literal+"*")
		}
	}
	return s
}

// signsOf returns those signs, and the ones without which no reader takes a text.
func signsOf(installers installer.List) *signs {
	s := signsOfMentions(installers)
	s.add(false, "*ransfer-Encoding", "*ransfer-encoding") // under which MIME hides its parts
	for kind := range installers.Kinds() {
		s.add(true, kind.Signs...)
		if kind.Signs == nil {
			s.add(true, kind.Name)
		}
		if !kind.IsPassive() && strings.Contains(kind.Group, ".") { // in which a kind may be misspelt
			s.add(true, kind.Group+"/v*")
		}
	}
	for program := range installers.Programs() {
		s.add(false, program.Signs...)
	}
	for file := range installers.Files() {
		s.add(false, file.MediaType)
	}
	return s
}

// add adds words, as a [installer.Kind] has them.
func (s *signs) add(isName bool, words ...string) {
	for _, word := range words {
		text := strings.Trim(word, "*")
		if len(text) < len("four") || hasKubelet(text) && word[0] != '*' { // which is then found as that word
			continue
		}
		one := sign{
			text:      text,
			mayFollow: word[0] == '*' || !chars.IsLetter(text[0]),
			mayGoOn:   strings.HasSuffix(word, "*") || !chars.IsLetter(text[len(text)-1]),
			isName:    isName,
		}
		hash := hashAt(text, 0)
		s.isUsed[hash], s.starts[hash] = true, append(s.starts[hash], one)
	}
}

func hasSign[Text bytesOrString](s *signs, text Text) bool {
	const around = 40 // bytes, which tell a sentence
	for i := 0; i+4 <= len(text); i++ {
		hash := hashAt(text, i)
		if !s.isUsed[hash] {
			continue
		}
		for _, one := range s.starts[hash] {
			end := min(i+len(one.text), len(text))
			if string(text[i:end]) != one.text {
				continue
			}
			if one.countsBetween(string(text[max(i-around, 0):i]), string(text[end:min(end+around, len(text))])) {
				return true
			}
		}
	}
	return false
}

func (s sign) countsBetween(before, after string) bool {
	last := len(before) - 1
	follows := last >= 0 && chars.IsLetter(before[last]) && !strings.HasSuffix(before[:last], `\`) // as the "n" of an escape does not
	goesOn := after != "" && chars.IsLetter(after[0])
	return (s.mayFollow || !follows) && (s.mayGoOn || !goesOn) && (!s.isName || !isInSentence(before, after))
}

// mayMatter reports whether a file and its drop-ins have a sign, in their names or their contents.
func (f *Finder) mayMatter(files []source.File) bool {
	return len(files) > 1 || slices.ContainsFunc(files, func(file source.File) bool {
		isWide := bytes.HasPrefix(file.Data, []byte("\xff\xfe")) || bytes.HasPrefix(file.Data, []byte("\xfe\xff")) // UTF-16
		return isWide || f.isNamedSo(file.Name) || f.startsSo(file.Data) || hasSign(f.signs, file.Data)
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
