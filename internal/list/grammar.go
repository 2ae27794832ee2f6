package list

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// few is the number of items that are sorted on the stack.
const few = 16

// A Grammar describes one kind of comma-separated list.
type Grammar struct {
	Noun      string // what messages call an item
	Sep       byte   // between key and value; 0 if an item is a key alone
	HasEffect bool   // an item ends in ":Effect", and kubelet refuses even an exact repeat
	SkipEmpty bool   // kubelet skips empty items
	Trim      bool   // kubelet trims keys and values
	CSV       bool   // kubelet reads CSV, where an item may stand in double quotes
	Ordered   bool   // order and repeats have meaning, and are kept
	BareKeys  bool   // a key alone has an empty value

	Key, Value report.Scanner
	Cut        func(item string) (Item, *report.Fault) // takes an item apart, if cutting at Sep is not enough
	Canonical  func(Item) Item                         // respells a valid item, if it has several spellings
}

// Parse reads text as kubelet does, and returns it in canonical form. With an
// error it returns the items that were fine, for further checks.
func (g *Grammar) Parse(text string) (List, error) {
	if err := report.CheckSize(len(text)); err != nil {
		return List{}, err
	}
	var r report.Report
	list := g.parse(text, &r)
	if !r.Failed() {
		return list, nil
	}
	if f := report.Wrapped("list", text, g.accepts); f != nil {
		return List{}, report.Fail(f.Problem(text, func(string) *report.Fault { return nil }))
	}
	return list, r.Err()
}

func (g *Grammar) accepts(text string) bool {
	var r report.Report
	g.parse(text, &r)
	return !r.Failed()
}

func (g *Grammar) parse(text string, r *report.Report) List {
	items := make([]Item, 0, few)
	if n := strings.Count(text, ",") + 1; n > cap(items) {
		items = make([]Item, 0, min(n, len(text)/4))
	}
	previous := ""
	for start, more := 0, text != ""; more && !r.Full(); {
		var item string
		item, _, more = cut(text[start:], ',')
		switch {
		case item != "":
			it, f := g.scan(item)
			if f == nil && g.BareKeys && it.Value == "" {
				f = g.strayKey(item, previous)
			}
			if f == nil {
				items = append(items, it)
			} else {
				r.Add(g.problem(f, it.Key, item, text, start))
			}
		case !g.SkipEmpty:
			r.Add(g.emptyItem(text, start))
		}
		previous, start = item, start+len(item)+1
	}
	return g.finish(items, text, r)
}

// scan reads one item. It returns the key even with a fault.
func (g *Grammar) scan(item string) (it Item, f *report.Fault) {
	switch {
	case g.Cut != nil:
		if it, f = g.Cut(item); f != nil {
			return it, f
		}
	case g.Sep != 0:
		var paired bool
		if it.Key, it.Value, paired = cut(item, g.Sep); !paired && !g.BareKeys {
			return Item{}, g.unpaired(item)
		}
	case g.CSV && len(item) > 2 && item[0] == '"' && item[len(item)-1] == '"':
		// No valid item holds a comma or a quote, so this is all of CSV that can occur.
		it.Key = item[1 : len(item)-1]
	default:
		it.Key = item
	}
	if g.Trim {
		it.Key, it.Value = strings.TrimSpace(it.Key), strings.TrimSpace(it.Value)
	}
	if f = g.Key(it.Key); f != nil {
		at := strings.Index(item, it.Key)
		return it, f.Within(item, at, at+len(it.Key))
	}
	if g.Sep != 0 {
		if f = g.Value(it.Value); f != nil {
			at := strings.IndexByte(item, g.Sep) + 1
			at += strings.Index(item[at:], it.Value)
			return it, g.name(it.Key, f).Within(item, at, at+len(it.Value))
		}
	}
	if g.Canonical != nil {
		it = g.Canonical(it)
	}
	return it, nil
}

// name puts the item's key before the cause.
func (g *Grammar) name(key string, f *report.Fault) *report.Fault {
	f.Cause = g.Noun + " " + report.Quote(key) + ": " + f.Cause
	return f
}

func (g *Grammar) unpaired(item string) *report.Fault {
	f := report.Faultf(kubeletargs.Syntax, 0, "%s %s has no %q between its name and its value", g.Noun, report.Quote(item), string(g.Sep))
	f.Offset = chars.Name.Span(item)
	for _, wrong := range []string{`\u003c`, "&lt;", "=", ":", "<", ">"} {
		if strings.HasPrefix(item[f.Offset:], wrong) {
			return f.Suggest(strings.Replace(item, wrong, string(g.Sep), 1))
		}
	}
	return f
}

// strayKey refuses the b of "zone=a,b", which may be the rest of a value. A key
// with a prefix cannot be that.
func (g *Grammar) strayKey(item, previous string) *report.Fault {
	if strings.ContainsAny(item, "=/") || !strings.Contains(previous, "=") {
		return nil
	}
	return report.Faultf(kubeletargs.Dropped, 0, "%s after %s would become a %s of its own, since a value cannot hold a comma",
		report.Quote(item), report.Quote(previous), g.Noun).Suggest(strings.TrimSpace(item) + "=")
}

func (g *Grammar) emptyItem(text string, at int) kubeletargs.Problem {
	p := kubeletargs.Problem{Code: kubeletargs.Syntax, Text: text, Offset: at}
	p.Cause = fmt.Sprintf("an extra comma leaves an empty %s at byte %d", g.Noun, at)
	if len(text) <= report.MaxFix {
		if fix := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ',' }), ","); g.accepts(fix) {
			p.Fix = fix
		}
	}
	return p
}

// problem reports the fault of the item that starts at text[start].
func (g *Grammar) problem(f *report.Fault, key, item, text string, start int) kubeletargs.Problem {
	p := f.Problem(item, func(fix string) *report.Fault {
		_, f := g.scan(fix)
		return f
	})
	if p.Fix == "" && len(item) <= report.MaxFix && strings.Contains(item, " ") {
		if fix := strings.Join(strings.Fields(item), ","); strings.Contains(fix, ",") && g.accepts(fix) {
			p.Fix = fix
		}
	}
	p.Key, p.Text, p.Offset = key, text, start+p.Offset
	return p
}

// finish sorts valid items, reports those that clash, and joins the rest.
func (g *Grammar) finish(items []Item, text string, r *report.Report) List {
	if g.Ordered {
		return List{g.Join(items...), true}
	}
	var buffer [few]uint64
	order := Order(buffer[:], len(items), func(i int) string { return items[i].Key },
		func(i, j int) int { return cmp.Or(strings.Compare(items[i].Effect, items[j].Effect), i-j) })
	var b strings.Builder
	b.Grow(textSize(items))
	var previous *Item
	for _, i := range order {
		switch it := &items[i]; {
		case previous == nil || it.Key != previous.Key || it.Effect != previous.Effect:
			g.write(&b, it)
			previous = it
		case !r.Full() && (g.HasEffect || it.Value != previous.Value):
			r.Add(g.duplicate(*previous, *it, text))
		}
	}
	return List{b.String(), true}
}

func (g *Grammar) duplicate(a, b Item, text string) kubeletargs.Problem {
	cause := fmt.Sprintf("%s %s is given twice, as %s and as %s", g.Noun, report.Quote(a.Key), report.Quote(g.Join(a)), report.Quote(g.Join(b)))
	offset := 0
	if i := strings.LastIndex(text, ","+a.Key+string(g.Sep)); i >= 0 {
		offset = i + 1
	}
	return kubeletargs.Problem{Code: kubeletargs.Duplicate, Key: a.Key, Text: text, Offset: offset, Cause: cause}
}

// From is [Grammar.Parse] for structured input, which is taken literally. source
// says where item i came from.
func (g *Grammar) From(items []Item, source func(i int) kubeletargs.Source) (List, error) {
	var r report.Report
	valid := make([]Item, 0, len(items))
	for i := 0; i < len(items) && !r.Full(); i++ {
		it, ok := items[i], true
		check := func(part string, scan report.Scanner, named bool) {
			f := scan(part)
			if f == nil {
				return
			}
			if named {
				g.name(it.Key, f)
			}
			p := f.Problem(part, scan)
			p.Key, p.Source, ok = it.Key, source(i), false
			r.Add(p)
		}
		check(it.Key, g.Key, false)
		if g.Sep != 0 {
			check(it.Value, g.Value, true)
		}
		if g.HasEffect {
			check(it.Effect, Effect, true)
		}
		if ok && g.Canonical != nil {
			it = g.Canonical(it)
		}
		if ok {
			valid = append(valid, it)
		}
	}
	list := g.finish(valid, "", &r)
	return list, r.Err()
}

// FromMap is [Grammar.From] for a map, whose entries item converts. A nil map is unset.
func (g *Grammar) FromMap(m map[string]string, item func(key, value string) Item) (List, error) {
	if m == nil {
		return List{}, nil
	}
	items := make([]Item, 0, len(m))
	for key, value := range m {
		items = append(items, item(key, value))
	}
	slices.SortFunc(items, Compare)
	return g.From(items, func(i int) kubeletargs.Source { return report.Entry(items[i].Key) })
}

// Whole returns l, or an unset list if there is an error.
func Whole(l List, err error) (List, error) {
	if err != nil {
		return List{}, err
	}
	return l, nil
}
