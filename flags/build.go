package flags

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Pair is a flag's name, without dashes, and its value. It converts to
// kubeadm's Arg.
type Pair struct {
	Name  string `json:"name" yaml:"name"`
	Value string `json:"value" yaml:"value"`
}

// FromPairs reads each pair as kubelet reads --name=value, repeats included.
func FromPairs(pairs []Pair) (Set, error) {
	var b builder
	for i := 0; i < len(pairs) && !b.Full(); i++ {
		if f, ok := b.named(pairs[i].Name, report.Index(i)); ok {
			b.add(f, originAt(pairs[i].Value, report.Index(i)))
		}
	}
	return b.finish()
}

// FromMap returns the flags in m, whose keys are names without dashes. A slice
// holds the items of a list or map, as for [Set.With]; a nil one is unset.
func FromMap[V string | []string](m map[string]V) (Set, error) {
	var b builder
	for _, name := range slices.Sorted(maps.Keys(m)) {
		at := report.Entry(name)
		f, ok := b.named(name, at)
		if b.Full() || !ok || !b.once(f, at) {
			continue
		}
		switch value := any(m[name]).(type) {
		case string:
			b.add(f, originAt(value, at))
		case []string:
			if value != nil {
				b.addItems(f, wordsOf(value, at), at)
			}
		}
	}
	return b.finish()
}

func wordsOf(texts []string, at kubeletargs.Source) []kubeletargs.Word {
	words := make([]kubeletargs.Word, len(texts))
	for i, text := range texts {
		words[i] = kubeletargs.Word{Text: text, Source: at}
		if len(texts) > 1 {
			words[i].Source = report.Within(at, report.Index(i))
		}
	}
	return words
}

// A builder collects flags, repeats included, and folds them into a set.
type builder struct {
	report.Report
	entries []entry
	origins []origin // backs those of the entries
	seen    map[string]bool
}

func (b *builder) reserve(n int) {
	b.entries, b.origins = make([]entry, 0, n), make([]origin, 0, n)
}

// named returns the flag of a name in structured input, if that is well formed.
func (b *builder) named(name string, at kubeletargs.Source) (flag, bool) {
	f := flagName(name)
	if f == nil {
		return lookup(name), true
	}
	p := f.Problem(name, flagName)
	if p.Source = at; report.SecretFlag(name) {
		p.Text, p.Fix = "", "" // the name may run on into its value
	}
	b.Add(p)
	return flag{}, false
}

// once reports a flag that a map holds under two spellings, in no defined order.
func (b *builder) once(f flag, at kubeletargs.Source) bool {
	if b.seen[f.name] {
		b.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: at, Flag: f.name, Cause: "the flag is given twice"})
		return false
	}
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	b.seen[f.name] = true
	return true
}

// add reads the value in o as one occurrence of f.
func (b *builder) add(f flag, o origin) {
	// Of a list at fault, the items that are fine are kept, so that they are checked too.
	if value, ok := b.read(f, o); ok || value != "" && f.keys() != nil {
		b.store(f, value, o)
	}
}

func (b *builder) read(f flag, o origin) (string, bool) {
	err := report.CheckSize(len(o.Text))
	value := ""
	if err == nil {
		value, err = f.grammar.read(o.Text[o.start:])
	}
	problems := kubeletargs.ProblemsOf(err)
	if err != nil && problems[0].Code == kubeletargs.LiteralQuote {
		if inner, wrapped := report.Unwrap(o.Text[o.start:]); wrapped && inner == "" {
			problems[0].Fix = accepted("--" + f.name + "=") // a fix is never empty, so it is the whole argument
		}
	}
	b.report(f, o, problems...)
	return value, err == nil
}

func (b *builder) store(f flag, value string, origins ...origin) {
	start := len(b.origins)
	b.origins = append(b.origins, origins...)
	b.entries = append(b.entries, entry{f, value, value == "", slices.Clip(b.origins[start:])})
}

// report adds problems found in the value of o or, if o has no text, in their own.
func (b *builder) report(f flag, o origin, problems ...kubeletargs.Problem) {
	secret := len(problems) > 0 && (report.SecretFlag(f.name) || report.Secret(o.Text))
	for _, p := range problems {
		if p.Source == (kubeletargs.Source{}) {
			p.Source = o.source()
		}
		if p.Flag = f.name; o.Text != "" {
			p.Text, p.Offset = o.Text, o.start+p.Offset
		}
		if secret || o.Text == "" && report.Secret(p.Text) {
			p = conceal(p)
		}
		b.Add(p)
	}
}

// addItems adds f with the items of a list, all of which must count.
func (b *builder) addItems(f flag, words []kubeletargs.Word, at kubeletargs.Source) {
	if len(words) == 0 && f.grammar.items() == nil {
		words = []kubeletargs.Word{{Source: at}}
	}
	if _, repeats := f.grammar.(opaque); f.grammar.items() == nil && !repeats && len(words) > 1 {
		b.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: at, Flag: f.name, Cause: "the flag takes one value, and has several"})
		return
	}
	var items itemList
	for i := 0; i < len(words) && !b.Full(); i++ {
		if o := originAt(words[i].Text, words[i].Source); f.grammar.items() == nil || f.name == headersFlag {
			b.add(f, o)
		} else {
			items.read(b, f, o)
		}
	}
	if len(words) == 0 || items.origins != nil {
		items.store(b, f, at)
	}
}

// An itemList collects the items of one flag from structured input.
type itemList struct {
	items   []list.Item
	sources []kubeletargs.Source // of each item
	origins []origin
}

// read adds the items in a piece of text.
func (l *itemList) read(b *builder, f flag, o origin) {
	value, _ := b.read(f, o)
	for it := range f.grammar.items().Items(value) {
		l.items, l.sources = append(l.items, it), append(l.sources, o.Source)
	}
	l.origins = append(l.origins, o)
}

// add adds an item that is taken literally.
func (l *itemList) add(it list.Item, at kubeletargs.Source) {
	l.items, l.sources = append(l.items, it), append(l.sources, at)
	l.origins = append(l.origins, originAt(it.Key, at))
}

func (l *itemList) store(b *builder, f flag, at kubeletargs.Source) {
	parsed, err := f.grammar.items().From(l.items, func(i int) kubeletargs.Source { return l.sources[i] })
	if b.report(f, originAt("", at), kubeletargs.ProblemsOf(err)...); err != nil && parsed == "" {
		return
	}
	b.store(f, parsed, append(l.origins, originAt("", at))...)
}

// finish folds the repeats of each flag, as kubelet does.
func (b *builder) finish() (Set, error) {
	set := Set{entries: combine(b.entries, func(repeats []entry) entry {
		values := make([]string, len(repeats))
		for i, e := range repeats {
			values[i] = e.value
		}
		last := repeats[len(repeats)-1]
		var err error
		last.value, err = last.grammar.fold(values)
		last.clears = last.value == ""
		b.report(last.flag, last.origins[0], kubeletargs.ProblemsOf(err)...)
		return last
	})}
	set.problems = b.Problems() // all are errors
	return set, b.Err()
}

// combine sorts entries by name, in place, and makes one of each run of repeats.
func combine(entries []entry, fold func(repeats []entry) entry) []entry {
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	kept := entries[:0]
	for rest := entries; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].name == rest[0].name {
			n++
		}
		e := rest[0]
		if n > 1 {
			origins := make([]origin, 0, n)
			for _, repeat := range rest[:n] {
				origins = append(origins, repeat.origins...)
			}
			e = fold(rest[:n])
			e.origins = origins
		}
		kept, rest = append(kept, e), rest[n:]
	}
	return kept
}
