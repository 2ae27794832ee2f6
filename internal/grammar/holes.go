package grammar

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// InPieces reports whether a value with holes can be taken apart at its commas.
func (g *Grammar) InPieces() bool { return g.Items != nil && g.read == nil }

// ReadOpen reads one argument's value that has holes. It refuses what no filling
// could mend. It returns the value, made canonical as far as any filling allows,
// and the canonical text of those items of a list that have no hole.
func (g *Grammar) ReadOpen(text hole.Text) (value hole.Text, known string, err error) {
	if !g.InPieces() {
		if f := g.misfit("value", text, g.Shape, 0); f != nil {
			return text, "", report.Fail(kubeletargs.Problem{Code: f.Code, Offset: f.Offset, Cause: f.Cause})
		}
		return text, "", nil
	}
	if err := g.checkOneEach(text); err != nil {
		return text, "", err
	}
	var r report.Report
	pieces, items := g.readPieces(text, &r)
	known, err = g.Items.Collect(items)
	r.AddErr(err, kubeletargs.Source{})
	return g.arrange(pieces), known, r.Err()
}

// readPieces returns the sound pieces of a list, and the items among them that have no hole.
func (g *Grammar) readPieces(text hole.Text, r *report.Report) (pieces []Piece, items []list.Item) {
	previous := ""
	for start, part := range text.Split(',') {
		written := part.String()
		switch {
		case r.Full():
			return nil, nil
		case !part.Known():
			p := g.piece(part)
			if f := g.scanPiece(p); f != nil {
				r.Add(kubeletargs.Problem{Code: f.Code, Offset: start + f.Offset, Cause: f.Cause})
			} else {
				pieces = append(pieces, p)
			}
			written = "" // how it ends is not known
		case written != "":
			it, f := g.Items.Scan(written)
			if f == nil && g.Items.BareKeys {
				f = g.Items.StrayKey(written, previous)
			}
			if f != nil {
				r.Add(g.Items.Problem(f, it.Key, written, text.String(), start))
			}
			if f.Keeps() {
				items = append(items, it)
				pieces = append(pieces, g.knownPiece(it, written))
			}
		case !g.Items.SkipEmpty:
			r.Add(g.Items.EmptyItem(text.String(), start))
		}
		previous = written
	}
	return pieces, items
}

// scanPiece returns the fault of a piece with holes, if no filling could mend it.
func (g *Grammar) scanPiece(p Piece) *report.Fault {
	key := p.Key.String()
	if !p.Key.Known() {
		return g.misfit(g.Items.Noun, p.Text, g.listOf(g.Shape), 0)
	}
	if f := g.Items.Key(key); f != nil {
		return f
	}
	if f := g.misfit("value", p.Text, g.listOf(g.Shape), len(key)+len("=")); f != nil {
		return g.Items.Name(key, f)
	}
	return nil
}

// KeyFits reports whether some filling of a piece gives only items whose keys have the shape.
func (g *Grammar) KeyFits(p Piece, key hole.Shape) bool {
	if g.Items.Sep == 0 {
		return p.Text.Fits(g.listOf(`"?` + key + `"?`))
	}
	return p.Text.Fits(g.listOf(key + " *" + hole.Shape(rune(g.Items.Sep)) + "[^,]*"))
}

// listOf returns the shape of a list whose items have the given shape. The text
// between two commas is held against it, since a hole may be filled with more items.
func (g *Grammar) listOf(item hole.Shape) hole.Shape {
	switch {
	case g.OneEach:
		return item
	case g.Items.SkipEmpty:
		item = "(" + item + ")?"
	}
	if g.Items.Trim {
		item = " *" + item
	}
	return item + "(," + item + ")*"
}

// misfit returns the fault of text with holes, if no filling has the shape. The
// noun is what the message calls the text from the given offset on.
func (g *Grammar) misfit(noun string, text hole.Text, shape hole.Shape, from int) *report.Fault {
	written := text.String()
	subject := noun + " " + report.Quote(written[from:])
	literals := text.Literals()
	if i := chars.IndexControl(literals); i >= 0 {
		return report.Faultf(kubeletargs.InvalidValue, 0,
			"%s contains %s, which no route to kubelet carries safely", subject, report.Char(literals[i:]))
	}
	if f := report.Wrapped(noun, written, func(string) bool { return true }); f != nil && g.Items == nil {
		return f
	}
	at := text.Misfit(shape)
	if at < 0 {
		return nil
	}
	rule := "no filling makes it " + g.Expected
	if at < from || at == len(written) {
		return report.Faultf(kubeletargs.InvalidValue, at, "%s is not valid, since %s", subject, rule)
	}
	return report.Misfit(kubeletargs.InvalidValue, noun, written[from:], at-from, rule).Within(written, from, len(written))
}
