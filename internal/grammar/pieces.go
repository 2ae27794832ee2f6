package grammar

import (
	"iter"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/list"
)

// A Piece is the text between two commas of a list that has holes.
type Piece struct {
	Text hole.Text
	Key  hole.Text // all of Text, if that has no literal separator

	effect string // of a taint, if it is literal
	bare   bool   // it was written with no separator, in a list of pairs
}

// Pieces returns the pieces of a value that has been read.
func (g *Grammar) Pieces(value hole.Text) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for _, part := range value.Split(',') {
			if part.String() != "" && !yield(g.piece(part)) {
				return
			}
		}
	}
}

// piece takes a piece apart, and trims it as kubelet would.
func (g *Grammar) piece(text hole.Text) Piece {
	if g.Items.Trim {
		text = text.TrimSpace()
	}
	if g.Items.Sep == 0 {
		return Piece{Text: text, Key: text}
	}
	key, value, paired := text.Cut(g.Items.Sep)
	if g.Items.Trim && paired {
		key = key.TrimSpace()
		value = value.TrimSpace()
	}
	if size := len(key.String()) + len("=") + len(value.String()); paired && size < len(text.String()) {
		text = hole.Join(string(g.Items.Sep), key, value)
	}
	p := Piece{Text: text, Key: key, bare: !paired}
	if g.Items.HasEffect {
		var hasColon bool
		p.Key, _, hasColon = key.Cut(':')
		p.bare = p.bare && !hasColon
		if tail := text.Tail(); strings.Contains(tail, ":") {
			p.effect = tail[strings.LastIndexByte(tail, ':')+1:]
		}
	}
	return p
}

func (g *Grammar) knownPiece(it list.Item, written string) Piece {
	return Piece{
		Text:   hole.Literal(g.Items.Join(it)),
		Key:    hole.Literal(it.Key),
		effect: it.Effect,
		bare:   g.Items.BareKeys && strings.IndexByte(written, g.Items.Sep) < 0,
	}
}

// identity returns what a piece is sorted by, and whether that is known. A hole
// sorts among the digits.
func (g *Grammar) identity(p Piece) (_ list.Item, known bool) {
	key := p.Key.Spell(func(string) string { return "7" })
	known = p.Key.Known() && (p.effect != "" || !g.Items.HasEffect)
	return list.Item{Key: key, Effect: p.effect}, known
}

// arrange joins pieces. Those of a map are sorted, up to the first one whose
// place matters: a later key wins, and a hole may be filled with any key.
func (g *Grammar) arrange(pieces []Piece) hole.Text {
	sorted := 0
	for g.Items.Keyed() && sorted < len(pieces) && !g.staysInPlace(pieces, sorted) {
		sorted++
	}
	// A bare key after a pair is refused, so nothing may turn into a pair before a hole that could be one.
	keepBare := slices.ContainsFunc(pieces, func(p Piece) bool { return p.bare && !p.Text.Known() })
	if keepBare && slices.ContainsFunc(pieces, func(p Piece) bool { return p.bare && p.Text.Known() }) {
		sorted = 0
	}
	slices.SortStableFunc(pieces[:sorted], func(a, b Piece) int {
		first, _ := g.identity(a)
		second, _ := g.identity(b)
		return list.Compare(first, second)
	})

	var texts []hole.Text
	for i, p := range pieces {
		isRepeat := i > 0 && p.Text.Known() && p.Text.String() == pieces[i-1].Text.String()
		switch {
		case isRepeat && g.Items.Twice == list.LastWins:
		case p.bare && keepBare:
			texts = append(texts, p.Key)
		default:
			texts = append(texts, p.Text)
		}
	}
	return hole.Join(",", texts...)
}

// staysInPlace reports whether piece i may be any item, or have the key of another piece.
func (g *Grammar) staysInPlace(pieces []Piece, i int) bool {
	p := pieces[i]
	switch {
	case g.Items.Twice == list.BothCount:
		return !p.Text.Known() // even a value may be filled with a further item, whose order counts
	case p.Key.Known():
		return false
	case p.bare || p.Text.Literals() == "":
		return true
	case g.Items.Sep == 0 || g.Items.Twice == list.Refused:
		return false // two of one key are the same, or are refused in any order
	}
	for j, other := range pieces {
		key := other.Key.String()
		mayEqual := !other.Key.Known() || strings.HasPrefix(key, p.Key.Head()) && strings.HasSuffix(key, p.Key.Tail())
		if j != i && mayEqual {
			return true
		}
	}
	return false
}

// MergeOpen returns one list with the pieces of all the values, less those whose
// key a later value is sure to have. It also returns the canonical text of the
// items that have no hole and that no hole can override.
func (g *Grammar) MergeOpen(values []hole.Text) (merged hole.Text, known string) {
	layers := make([][]Piece, len(values))
	later := map[list.Item]bool{}
	sure := make([][]list.Item, len(values))
	holeAbove := false
	for i, value := range slices.Backward(values) {
		for p := range g.Pieces(value) {
			if identity, known := g.identity(p); !known || !later[identity] || !g.Items.Keyed() {
				layers[i] = append(layers[i], p)
			}
		}
		for _, p := range layers[i] {
			if identity, known := g.identity(p); known {
				later[identity] = true
			}
			if p.Text.Known() && (!holeAbove || !g.Items.Keyed()) {
				sure[i] = slices.AppendSeq(sure[i], g.Items.Items(p.Text.String()))
			}
		}
		holeAbove = holeAbove || !value.Known()
	}
	known, _ = g.Items.Collect(slices.Concat(sure...)) // those that clash were reported when they were read
	return g.arrange(slices.Concat(layers...)), known
}
