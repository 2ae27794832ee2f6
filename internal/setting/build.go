package setting

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Builder collects flags, repeats included, and folds them into a set. The zero
// Builder takes all text literally.
type Builder struct {
	report.Report

	// FindHoles, if it is set, finds the holes in each value.
	FindHoles func(value string) (hole.Text, *report.Fault)

	given   []Given
	origins []Origin // backs those of the flags
	seen    map[string]bool
	holes   int

	faultyKeys map[int]string // by the index of their problems, which may hide them
}

// Masked returns a builder for text whose placeholders the mask hid. The mask may be nil.
func Masked(mask *hole.Mask) *Builder {
	if mask == nil {
		return &Builder{}
	}
	return &Builder{FindHoles: func(value string) (hole.Text, *report.Fault) { return mask.Restore(value), nil }}
}

// Note records the problems that a reader found on the way to the flags. A reader's
// text may hold anything, so none of it is kept.
func (b *Builder) Note(problems kubeletargs.Problems) {
	for _, p := range problems {
		b.Add(report.Foreign(p))
	}
}

// Named returns the flag of a name in structured input, if that is well formed.
func (b *Builder) Named(name string, at kubeletargs.Source) (Flag, bool) {
	f := scanName(name)
	if f == nil {
		return Lookup(name), true
	}
	p := f.Problem(name, scanName)
	p.Source = at
	b.Add(report.Foreign(p)) // the name may run on into its value
	return Flag{}, false
}

// scanName scans the name of a flag, known or not.
func scanName(name string) *report.Fault {
	end := chars.Name.Span(name)
	switch {
	case name == "":
		return report.Faultf(kubeletargs.Syntax, 0, "a flag has no name")
	case !chars.Alnum.Has(name[0]):
		f := report.Faultf(kubeletargs.Syntax, 0, "a flag's name starts with %s", report.Char(name))
		return f.Suggest(strings.TrimLeft(name, "-"))
	case end < len(name):
		return report.Faultf(kubeletargs.Syntax, end,
			"flag name %s is followed by %s", report.Quote(name[:end]), report.Char(name[end:]))
	}
	return nil
}

// Once reports whether this is the first time that a map has f. One that has it
// under two spellings holds them in no defined order, which is an error.
func (b *Builder) Once(f Flag, at kubeletargs.Source) bool {
	if b.seen[f.Name] {
		b.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: at, Flag: f.Name, Cause: "the flag is given twice"})
		return false
	}
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	b.seen[f.Name] = true
	return true
}

// AddValue reads the value in o as one occurrence of f.
func (b *Builder) AddValue(f Flag, o Origin) {
	earlier := len(b.Problems())
	if g, usable := b.read(f, &o); usable {
		b.forgive(&g, earlier)
		isWhole := len(b.Problems()) == earlier // a list whose items were all skipped clears nothing
		g.Replaces = g.isEmptyList() && isWhole
		b.store(g, o)
	}
}

// AddPair reads a name and a value as kubelet reads --name=value.
func (b *Builder) AddPair(name, value string, at kubeletargs.Source) {
	if b.Full() {
		return
	}
	if f, ok := b.Named(name, at); ok {
		b.AddValue(f, At(value, at))
	}
}

// AddCanonical adds f with a value that is known to be valid and canonical.
func (b *Builder) AddCanonical(f Flag, value string, at kubeletargs.Source) {
	g := Given{Flag: f, Value: value}
	g.Replaces = g.isEmptyList()
	b.store(g, At(value, at))
}

// read returns what one value gives, and whether any of it is usable: of a list at
// fault the sound items are kept, so that they are checked too.
func (b *Builder) read(f Flag, o *Origin) (g Given, usable bool) {
	g.Flag = f
	text, err := b.holesIn(o)
	switch {
	case err != nil:
	case text.Known():
		g.Value, err = f.Grammar.Read(text.String())
	default:
		text, g.Value, err = f.Grammar.ReadOpen(text)
		g.Verbatim = []Arg{{Name: f.Name, Value: text}}
	}
	if f.Grammar.Repeats == grammar.Kept {
		g.Value = ""
		g.Verbatim = []Arg{{Name: f.Name, Value: text}}
	}
	if err == nil {
		return g, true
	}
	problems := kubeletargs.ProblemsOf(err)
	if f.Grammar.JudgedLast && f.Keyed() {
		forgiveOverridden(problems, *o)
	}
	if inner, wrapped := report.Unwrap(o.Value()); wrapped && inner == "" {
		problems[0].Fix = accepted("--" + f.Name + "=") // a fix is never empty, so it is the whole argument
	}
	b.report(f, *o, problems...)
	onlyStrict := !slices.ContainsFunc(problems, func(p kubeletargs.Problem) bool { return !p.Strict })
	return g, onlyStrict || f.Keyed() && g.Value != ""
}

// holesIn returns o's value with its holes, and leaves o as it was written.
func (b *Builder) holesIn(o *Origin) (hole.Text, error) {
	if err := report.CheckSize(len(o.text)); err != nil || b.FindHoles == nil {
		return hole.Literal(o.Value()), err
	}
	text, f := b.FindHoles(o.Value())
	if f != nil {
		return hole.Text{}, report.Fail(kubeletargs.Problem{Code: f.Code, Offset: f.Offset, Cause: f.Cause})
	}
	b.holes += text.Holes()
	if b.holes > hole.Max {
		return hole.Text{}, report.Errorf(kubeletargs.Limit, "there are more than %d placeholders", hole.Max)
	}
	if text.String() != o.Value() {
		o.text = o.text[:o.start] + text.String()
	}
	return text, nil
}

// forgive marks as merely strict those of the first n problems that lie in repeats which g
// overrides, where kubelet judges only what the repeats come to.
func (b *Builder) forgive(g *Given, n int) {
	earlier := b.Problems()[:n]
	for i, p := range earlier {
		if !g.Grammar.JudgedLast || p.Flag != g.Name || !IsInValue(p) {
			continue
		}
		overridden := true
		if g.Keyed() {
			_, overridden = g.Grammar.Items.Lookup(g.Value, b.faultyKeys[i])
		}
		earlier[i].Strict = p.Strict || overridden
	}
}

// forgiveOverridden marks as merely strict the faults in o's list whose keys it gives again later.
func forgiveOverridden(problems kubeletargs.Problems, o Origin) {
	for offset, key := range o.keys() {
		for i := range problems {
			p := &problems[i]
			p.Strict = p.Strict || key != "" && p.Key == key && o.start+p.Offset < offset && IsInValue(*p)
		}
	}
}

// IsInValue reports whether a problem lies in a value, which kubelet never judges if it is overridden.
func IsInValue(p kubeletargs.Problem) bool {
	return p.Code == kubeletargs.InvalidValue || p.Code == kubeletargs.LiteralQuote
}

func (b *Builder) store(g Given, origins ...Origin) {
	start := len(b.origins)
	b.origins = append(b.origins, origins...)
	g.Origins = slices.Clip(b.origins[start:])
	b.given = append(b.given, g)
}

// isEmptyList reports whether g is a list that merges by key, and has no items.
// Such a value is how a layer clears those below.
func (g *Given) isEmptyList() bool { return g.Keyed() && g.Value == "" && g.Verbatim == nil }

// report adds problems that were found in o's value or, if o has no text, in their own.
func (b *Builder) report(f Flag, o Origin, problems ...kubeletargs.Problem) {
	for _, p := range problems {
		if p.Source == (kubeletargs.Source{}) {
			p.Source = o.Source()
		}
		p.Flag = f.Name
		if b.faultyKeys == nil {
			b.faultyKeys = map[int]string{}
		}
		b.faultyKeys[len(b.Problems())] = p.Key
		if o.text == "" {
			value := p.Text // of one entry
			b.Add(f.GuardEntry(report.Guard(p, value, f.owns(value)), value))
			continue
		}
		p.Text = o.text
		p.Offset += o.start
		b.Add(f.Guard(p, o.Value()))
	}
}

// Finish folds the repeats of each flag, as kubelet does, and returns the set.
func (b *Builder) Finish() Set {
	given := combine(b.given, b.fold)
	return newSet(contents{given: given, problems: b.Problems()})
}

func (b *Builder) fold(repeats []Given) Given {
	g := Given{Flag: repeats[0].Flag, Origins: originsOf(repeats)}
	var problems kubeletargs.Problems
	if slices.ContainsFunc(repeats, func(g Given) bool { return g.Verbatim != nil }) {
		problems = g.foldVerbatim(repeats)
	} else {
		g.Value, problems = g.Grammar.Fold(valuesOf(repeats))
	}
	g.Replaces = g.isEmptyList() && repeats[len(repeats)-1].Replaces
	for _, p := range problems {
		b.Add(g.Locate(p))
	}
	return g
}

// foldVerbatim gives g the repeats of a flag that is unknown or has holes. Unless the
// last simply wins they stay apart, since only kubelet will know what they come to.
func (g *Given) foldVerbatim(repeats []Given) (problems kubeletargs.Problems) {
	last := repeats[len(repeats)-1]
	if !last.Open() && g.Grammar.Repeats == grammar.ReplaceList {
		_, problems = g.Grammar.Fold(valuesOf(repeats)) // the items with no hole may be lost
	}
	lastWins := g.Grammar.Repeats == grammar.LastWins || g.Grammar.Repeats == grammar.ReplaceList
	if lastWins && !g.Grammar.StopsAtEmpty {
		g.Value = last.Value
		g.Verbatim = last.Verbatim
		return problems
	}
	for i := range repeats {
		isEmpty := repeats[i].Verbatim == nil && repeats[i].Value == ""
		if isEmpty && g.Grammar.StopsAtEmpty && i < len(repeats)-1 {
			return grammar.AfterEmpty()
		}
		g.Verbatim = repeats[i].AppendArgs(g.Verbatim)
	}
	if g.Grammar.InPieces() {
		_, g.Value = g.Grammar.MergeOpen(g.values())
	}
	return nil
}
