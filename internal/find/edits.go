package find

import (
	"slices"
	"strings"
)

// User data often changes the files that an installer writes, with jq or sed. What it does is
// not followed. It is enough to know that it names them, since they may then hold anything.

// edits records which installers' files the texts have named.
type edits struct {
	count int
	last  map[string]int // the count at which each installer's were last named
}

// A moment is how far a search has got.
type moment struct{ places, edits int }

func (s *search) now() moment { return moment{places: len(s.places), edits: s.edits.count} }

// noteEdits records the installers whose files a text names.
func (s *search) noteEdits(text string) {
	isNamed := func(path string) bool { return strings.Contains(text, path) }
	for i := range s.installers {
		if !slices.ContainsFunc(s.installers[i].Writes, isNamed) {
			continue
		}
		if s.edits.last == nil {
			s.edits.last = map[string]int{}
		}
		s.edits.count++
		s.edits.last[s.installers[i].Name] = s.edits.count
	}
}

// markEdited marks each place found since a moment, if its installer's files have been named since then.
func (s *search) markEdited(since moment) {
	for i := since.places; i < len(s.places); i++ {
		own := &s.places[i].Reading.Preset
		if s.edits.last[own.Installer] > since.edits {
			own.IsEdited, own.Complete = true, false
		}
	}
}
