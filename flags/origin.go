package flags

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// An origin is a piece of input that gave a flag its value, or a part of it.
type origin struct {
	kubeletargs.Word
	index int // in argv, for a word with no source of its own; otherwise -1
	start int // of the value in Text
}

func originAt(text string, at kubeletargs.Source) origin {
	return origin{Word: kubeletargs.Word{Text: text, Source: at}, index: -1}
}

func (o origin) source() kubeletargs.Source {
	if o.index >= 0 && o.Source == (kubeletargs.Source{}) {
		return report.Index(o.index)
	}
	return o.Source
}

// locate gives p the place where its key, or else its flag, was last written.
func (e *entry) locate(p *kubeletargs.Problem) {
	if len(e.origins) == 0 {
		return
	}
	for n := len(e.origins) - 1; n >= 0 && p.Key != ""; n-- {
		o := &e.origins[n]
		if i := indexKey(o.Text[o.start:], p.Key); i >= 0 {
			p.Source, p.Text, p.Offset = o.source(), o.Text, o.start+i
			return
		}
	}
	last := e.origins[len(e.origins)-1]
	p.Source, p.Text = last.source(), "--"+e.name
	if p.Code == kubeletargs.InvalidValue && last.Text != "" {
		p.Text, p.Offset = last.Text, last.start
	}
}

// indexKey returns the offset in a list of the item with the key, or -1.
func indexKey(list, key string) int {
	offset := 0
	for item := range strings.SplitSeq(list, ",") {
		trimmed := strings.TrimLeft(item, ` "`)
		if after, ok := strings.CutPrefix(trimmed, key); ok && (after == "" || !chars.Name.Has(after[0]) && after[0] != '/') {
			return offset + len(item) - len(trimmed)
		}
		offset += len(item) + 1
	}
	return -1
}

// conceal removes from p all that may show a secret value.
func conceal(p kubeletargs.Problem) kubeletargs.Problem {
	what := "the value is not valid"
	switch p.Code {
	case kubeletargs.StrayWord:
		what = "a word after this flag is not a flag; a space may have split the value"
	case kubeletargs.Limit:
		what = p.Cause
	case kubeletargs.LiteralQuote:
		what = "the value has a literal quote, which no shell removed"
	}
	if p.Flag == headersFlag && p.Code != kubeletargs.StrayWord {
		what += "; write Name:value, with commas only between headers"
	}
	return kubeletargs.Problem{Code: p.Code, Warning: p.Warning, Source: p.Source, Flag: p.Flag, Offset: p.Offset,
		Cause: what + " (it is not shown, since it may be secret)"}
}
