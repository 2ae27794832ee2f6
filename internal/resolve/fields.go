package resolve

import (
	"sync"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A field is the entry of a setting in which the user's files have a say.
type field struct {
	Entry
	given  setting.Given
	faults kubeletargs.Problems
}

// bareConfigs holds the configuration that each release has with no files, once it has been asked for.
var bareConfigs [kubelet.Newest + 1]struct {
	once   sync.Once
	config *configfile.Config
}

func withoutFiles(release int) *configfile.Config {
	bare := &bareConfigs[release]
	bare.once.Do(func() { bare.config = configfile.Load(configfile.Input{Release: release}, new(report.Report)) })
	return bare.config
}

// loadFiles reads the files as the release does, and enters each field that no flag replaces.
func (t *Table) loadFiles() {
	if !t.HasFiles() {
		t.Config = withoutFiles(t.Release)
		return
	}
	var r report.Report
	if main := t.Files.Main; main != nil && main.Preset != nil {
		t.own.Main = t.ownFields(main.Preset.Fields)
	}
	t.Config = configfile.Load(t.filesInput(), &r)
	t.Problems = r.Problems()
	for _, clash := range t.Config.Clashes {
		t.Clashes = append(t.Clashes, Clash{Row: clash.Row, Key: clash.Key, At: clash.At})
	}
	t.fields = make([]field, 0, len(t.Config.Values)) // so that they never move
	for i := range t.Config.Values {
		t.enter(&t.Config.Values[i])
	}
}

// enter makes an entry of a field that the user gave, or added to with a flag, unless a flag replaces it.
func (t *Table) enter(v *configfile.Value) {
	flag := t.FlagOver(v.Setting)
	row := t.InstallersFlag(v.Setting)
	if row != nil && !v.Default {
		t.noteHiddenField(row, v)
	}
	isMerged := AddsToField(v.Setting) && !v.Invalid
	switch {
	case v.Default && (v.Rows == nil || !isMerged || flag == nil || row != nil):
	case isMerged && (flag != nil || row != nil):
		f := t.addField(v)
		if flag != nil {
			f.Entry = t.withFlag(f.Entry, flag)
		}
		if row != nil {
			f.From = FromField
		}
	case row != nil && row.State != preset.Known && !t.IsBesideFlag(v.Setting): // it has a value that we lack
	case flag == nil:
		t.addField(v)
	case row == nil && t.Set.Get(v.Setting) == nil:
		// The flag is made of another of the user's keys. An installer may
		// prefer the field, so its faults still count.
		t.addField(v).Entry = flagEntry(flag)
	}
}

// filesInput returns the files, with what kubelet knows of its flags while it reads them.
func (t *Table) filesInput() configfile.Input {
	flags, release := t.flags, t.Release // the result outlives t, which is copied
	in := configfile.Input{Files: t.Files, Release: release, Windows: t.Windows, Own: t.own}
	in.Flag = func(s kubelet.Setting) document.Node {
		if g := flags.Get(s); changesField(g, release) && !g.Open() {
			return g.Field()
		}
		return document.Node{}
	}
	if gates := t.Flag(kubelet.FeatureGates); gates != nil {
		in.Gates = func(name string) (on, given bool) {
			value, given := gates.Grammar.Items.Lookup(gates.Value, name)
			return value == "true", given
		}
	}
	return in
}

func (t *Table) addField(v *configfile.Value) *field {
	t.fields = append(t.fields, field{given: setting.Given{Flag: setting.FlagOf(v.Setting)}})
	t.fieldIndex[v.Setting] = uint8(len(t.fields))
	f := &t.fields[len(t.fields)-1]
	f.Entry = Entry{State: Given, From: FromField, Given: &f.given}
	if !v.Invalid && v.Kind != document.Null {
		f.Value, f.faults = ReadField(f.given.Grammar, v.Node)
	}
	switch {
	case v.Invalid || f.faults.Err() != nil:
		f.State = Invalid
	case v.Open || v.IsUnknown():
		f.State = Unknown
	}
	if f.State != Given && !f.given.Grammar.InPieces() {
		f.Value = ""
	}
	f.given.Value = f.Value
	return f
}

// Faults returns what the grammar of a setting's flag finds wrong with its field, unless the user's flag replaces that.
func (t *Table) Faults(s kubelet.Setting) kubeletargs.Problems {
	if i := t.fieldIndex[s]; i > 0 {
		return t.fields[i-1].faults
	}
	return nil
}

// ReadField returns a field's value as the canonical text of its flag. That is empty for
// a list that has no flag, whose rules read its node, and for headers, which no rule reads.
func ReadField(g *grammar.Grammar, n document.Node) (string, kubeletargs.Problems) {
	switch {
	case n.Kind == document.Scalar && g == &grammar.Text:
		return n.Text, wrappedInQuotes(n.Text)
	case n.Kind == document.Scalar:
		text, err := g.Read(n.Text)
		var problems kubeletargs.Problems
		for _, p := range kubeletargs.ProblemsOf(err) {
			problems = append(problems, inField(p, n.Text))
		}
		return text, problems
	case g.Items == nil || g == &grammar.Headers:
		return "", nil
	}
	var r report.Report
	items := make([]list.Item, 0, len(n.Children))
	for it, node := range setting.FieldItems(g, n) {
		problems := g.Items.Check(&it)
		for _, p := range problems {
			p.Source = node.Source
			// CheckTaintValidation lets a taint have no effect, though the API server then refuses the Node.
			p.Strict = g == &grammar.Taints && it.Effect == "" && len(problems) == 1
			r.Add(inField(p, p.Text))
		}
		if r.Full() {
			break
		}
		if problems == nil {
			items = append(items, it)
		}
	}
	text, err := g.Items.Collect(items)
	r.AddErr(err, kubeletargs.Source{})
	return text, r.Problems()
}

// wrappedInQuotes returns the problem of text that was quoted once too often.
// Unlike a flag, a field carries any other text.
func wrappedInQuotes(text string) kubeletargs.Problems {
	f := report.Wrapped("value", text, func(string) bool { return true })
	if f == nil {
		return nil
	}
	p := inField(kubeletargs.Problem{Code: f.Code, Strict: true, Fix: f.Fix}, text)
	return kubeletargs.ProblemsOf(report.Fail(p))
}

// inField returns a flag's problem with a text as a field has it. Only a stray
// quote has another cause there, since no shell was to remove it.
func inField(p kubeletargs.Problem, text string) kubeletargs.Problem {
	if p.Code != kubeletargs.LiteralQuote || p.Offset >= len(text) {
		return p
	}
	p.Cause = report.Quote(text) + " holds " + report.Char(text[p.Offset:])
	if p.Key != "" && p.Key != text {
		p.Cause = report.Quote(p.Key) + ": " + p.Cause
	}
	return p
}
