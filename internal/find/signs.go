package find

import (
	"bytes"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// signs is the one filter on whole files, for speed. A file is parsed only if it has a word without which
// no reader takes it and the last pass does not name it. It searches for all the words in one pass.
type signs struct {
	words [][]byte
	// starts holds, by the hash of a word's first four bytes, the words that may start there.
	starts [1 << hashBits][]uint8
	isUsed [1 << hashBits]bool
}

const hashBits = 12

func hashOf(fourBytes []byte) uint32 {
	const spread = 2654435761 // Knuth's multiplier
	return binary.LittleEndian.Uint32(fourBytes) * spread >> (32 - hashBits)
}

func signsOf(installers installer.List) *signs {
	words := []string{"ubelet", "UBELET", "ransfer-Encoding", "ransfer-encoding"} // under which MIME hides its parts
	for _, i := range installers {
		words = append(words, i.Keys...)
	}
	for kind := range installers.Kinds() {
		words = append(words, kind.Signs...)
		if kind.Signs == nil {
			words = append(words, kind.Group, kind.Name)
		}
	}
	for program := range installers.Programs() {
		words = append(words, program.Signs...)
	}
	for file := range installers.Files() {
		words = append(words, file.MediaType)
		for _, pattern := range file.Paths { // which a script may write
			literal, _, _ := strings.Cut(pattern, "*")
			words = append(words, literal)
		}
	}
	slices.Sort(words)

	s := new(signs)
	for _, word := range slices.Compact(words) {
		if word == "" || hasKubelet(word) && len(word) > len("ubelet") {
			continue
		}
		hash := hashOf([]byte(word))
		s.isUsed[hash] = true
		s.starts[hash] = append(s.starts[hash], uint8(len(s.words)))
		s.words = append(s.words, []byte(word))
	}
	return s
}

func (s *signs) areIn(data []byte) bool {
	for i := 0; i+4 <= len(data); i++ {
		hash := hashOf(data[i:])
		if !s.isUsed[hash] {
			continue
		}
		for _, word := range s.starts[hash] {
			if bytes.HasPrefix(data[i:], s.words[word]) {
				return true
			}
		}
	}
	return false
}

// mayMatter reports whether a file and its drop-ins have a sign, in their names or their contents.
func (f *Finder) mayMatter(files []source.File) bool {
	return len(files) > 1 || slices.ContainsFunc(files, func(file source.File) bool {
		isWide := bytes.HasPrefix(file.Data, []byte("\xff\xfe")) || bytes.HasPrefix(file.Data, []byte("\xfe\xff")) // UTF-16
		isNamedSo := hasKubelet(path.Base(file.Name)) || f.installers.FileAt(source.WithoutTemplateEnding(file.Name)) != nil
		return isWide || isNamedSo || f.signs.areIn(file.Data)
	})
}
