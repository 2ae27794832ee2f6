package find

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// yaml reads the documents of a text, and those of its drop-ins.
func (s *search) yaml(in installer.Inner, dropIns []source.Text) {
	objects := s.objectsIn(in)
	if !in.AreOne {
		for _, i := range s.installers {
			if i.Relate != nil && in.As == nil {
				objects = i.Relate(objects)
			}
		}
		for _, o := range objects {
			s.object(o, s.kindOf(in, o))
		}
		return
	}

	for _, t := range dropIns {
		in.Text = t.Rendered().Fill(in.Fills & source.Actions)
		objects = append(objects, s.objectsIn(in)...)
	}
	if len(objects) == 0 {
		objects = []installer.Object{{Site: in.Site, Text: in.Text, Whole: in.Text}}
	}
	objects[0].With = objects[1:]
	s.object(objects[0], in.As)
}

// kindOf returns the kind of one of a text's objects, or nil. Of a patch, it is that of what the patch adds.
func (s *search) kindOf(in installer.Inner, o installer.Object) *installer.Kind {
	if in.As != nil {
		return in.As
	}
	if source.IsPatch(o.Root) {
		o, _ = patched(o)
	}
	if in.Also == nil {
		return s.installers.KindOf(o)
	}
	return append(installer.List{{Kinds: in.Also}}, s.installers...).KindOf(o)
}

// objectsIn parses each document of a text alone, so that one that is at fault hides no other.
func (s *search) objectsIn(in installer.Inner) []installer.Object {
	if in.Text.Unseen != "" {
		s.noteUnread(in.Site, in.Text.At(1), "are in a file that "+in.Text.Unseen)
		return nil
	}
	if in.Text.IsFile() {
		in.Text = in.Text.Fill(s.options.Fills)
	}
	documents := in.Text.Documents()
	var objects []installer.Object
	for i, doc := range documents {
		o := s.parse(in, doc)
		o.Whole, o.Index, o.Documents = in.Text, i, len(documents)
		o.IsAsWritten = o.Text.Content == doc.Content && !isConditional(in.Text.Guesses())
		objects = append(objects, itemsOf(o)...)
	}
	return objects
}

// parse returns a document as its route would leave it. It is first parsed as it
// stands, to learn its kind, and again if that route fills something in.
func (s *search) parse(in installer.Inner, doc source.Text) installer.Object {
	if outline, isEnough := s.outlineOf(in, doc); isEnough {
		return outline
	}
	o := parsed(in.Site, doc)
	if tagged, ok := s.withTags(in, o); ok {
		return tagged
	}
	fills := in.Fills & source.Variables
	look := o
	if o.Err != nil {
		if doc.NeedsRendering() {
			fills |= source.Actions
		}
		look = parsed(in.Site, doc.FillWithoutDefaults(source.Template))
	}
	for _, item := range itemsOf(look) {
		kind := s.kindOf(in, item)
		if kind == nil && o.Err != nil {
			fills |= source.Template // nothing else could make sense of it
		}
		if source.IsPatch(item.Root) {
			item, _ = patched(item)
		}
		fills |= kind.FillsIn(item.Root).BeforeParsing
	}

	filled := doc.Fill(fills)
	if filled.Content == doc.Content {
		return o
	}
	rendered := parsed(in.Site, filled)
	if rendered.Err != nil { // a default that breaks the YAML is one that nobody uses
		rendered = parsed(in.Site, doc.FillWithoutDefaults(fills))
	}
	if rendered.Err != nil && lineOf(rendered.Err) == lineOf(o.Err) { // so the fault is none of the template's
		return o
	}
	return rendered
}

// withTags returns a document that was refused for a tag, with each tagged value as unknown, if its kind has such tags.
func (s *search) withTags(in installer.Inner, o installer.Object) (installer.Object, bool) {
	if !errors.Is(o.Err, kubeletargs.Unresolved) {
		return o, false
	}
	if o.Root, o.Err = o.Text.ParseTagged(); o.Err != nil {
		return o, false
	}
	kind := s.kindOf(in, o)
	return o, kind != nil && kind.HasTags
}

// outlineOf returns the top of a document, and whether that is all that its kind is read for, as with a CRD.
func (s *search) outlineOf(in installer.Inner, doc source.Text) (installer.Object, bool) {
	for empty := range s.installers.Kinds() {
		if empty.HoldsNothing && !s.options.ReadsAll && strings.Contains(doc.Content, empty.Name) {
			o := installer.Object{Site: in.Site, Text: doc, Root: doc.Outline()}
			return o, s.kindOf(in, o) == empty
		}
	}
	return installer.Object{}, false
}

// lineOf returns the line of a parser's error, or 0 for none.
func lineOf(err error) int {
	for _, p := range kubeletargs.ProblemsOf(err) {
		return p.Line
	}
	return 0
}

func parsed(site installer.Site, doc source.Text) installer.Object {
	o := installer.Object{Site: site}
	if o.Text, o.Root, o.Err = doc.Parse(); o.Err != nil {
		o.Root = o.Text.Outline()
	}
	return o
}

// itemsOf returns the items of a list of objects, or else the object.
func itemsOf(o installer.Object) []installer.Object {
	items := source.Items(o.Root.Get("items"))
	if items == nil || o.Err != nil {
		return []installer.Object{o}
	}
	objects := make([]installer.Object, len(items))
	for i, item := range items {
		o.Root, o.IsAsWritten = item, false
		objects[i] = o
	}
	return objects
}

// patched returns the object that a list of a patch's operations adds.
func patched(o installer.Object) (installer.Object, source.Patch) {
	patch := o.Text.ReadPatch(o.Root.Children, o.LineOf(o.Root))
	o.Root, o.IsPatch, o.IsAsWritten = patch.Adds, true, false
	for _, field := range o.PatchFor {
		if field.Kind == document.Scalar {
			o.Root.Children = append(o.Root.Children, field)
		}
	}
	return o, patch
}

// object reads an object of a kind. If that is nil, it is whichever kind takes the object, if any does.
func (s *search) object(o installer.Object, kind *installer.Kind) {
	if !source.IsPatch(o.Root) {
		s.eachChoice(o, kind)
		return
	}
	// Most patches are for other kinds, which have fields such as args and taints too.
	if o.PatchFor == nil && !s.isNamed && !s.isNamedSo(o.Whole.Name) && !mayGiveSettings(s.Finder, o.Text.Content) {
		return
	}
	if o.PatchFor == nil {
		o.Site = o.Called("JSON patch")
	}
	o, patch := patched(o)
	first := len(s.places)
	s.eachChoice(o, cmp.Or(kind, s.installers.KindOf(o)))
	for i := first; i < len(s.places); i++ {
		s.places[i].keyLines = patch.KeyLines
	}
	for _, o.Root = range patch.Rest {
		part := cmp.Or(kind, s.installers.KindOf(o))
		isRead := part != nil && part.ReadObject(o).Places != nil
		if isRead || len(s.mentionsIn(o, nil)) > 0 {
			s.noteUnread(o.Site, o.LineOf(o.Root), "are changed in part by a patch")
		}
	}
}

// eachChoice reads an object. If it is a template that gives a key in several branches, it reads it with each of those.
func (s *search) eachChoice(o installer.Object, kind *installer.Kind) {
	const most = 8
	choices := 1
	all := append([]installer.Object{o}, o.With...)
	for _, one := range all {
		if isConditional(one.Text.Guesses()) {
			choices = max(choices, source.Choices(one.Root))
		}
	}
	if choices == 1 {
		s.readObject(o, kind)
		return
	}
	for choice := range min(choices, most) {
		chosen := slices.Clone(all)
		for i := range chosen {
			chosen[i].Root = source.Choose(all[i].Root, choice)
		}
		chosen[0].With = chosen[1:]
		s.readObject(chosen[0], kind)
	}
	if choices > most && kind != nil {
		s.noteUnread(o.Site, o.LineOf(o.Root), "are in too many branches of a template")
	}
}

func (s *search) readObject(o installer.Object, kind *installer.Kind) {
	o.Site = o.Called(strings.TrimSpace(o.Quoted(o.Kind()) + " " + o.Quoted(o.Root.Peek("metadata", "name").Text)))
	if isGuessed := kind == nil || kind.Name == "" && kind.Is != nil; isGuessed {
		if p, isMisspelt := s.installers.MisspeltKind(o); isMisspelt {
			s.note(p)
			return
		}
	}
	if kind == nil {
		s.restOfObject(o, nil)
		return
	}
	for _, other := range o.With {
		if other.Err != nil {
			s.unparsed(other, kind)
		}
	}
	o.With = slices.DeleteFunc(slices.Clone(o.With), func(other installer.Object) bool { return other.Err != nil })
	if o.Err != nil {
		s.unparsed(o, kind)
		for _, other := range o.With {
			s.restOfObject(other, nil)
		}
		return
	}

	if kind.Release != "" {
		o.Site = o.For(installer.At(o.Root, kind.Release).Text)
	}
	if inValues := kind.FillsIn(o.Root).InValues; inValues != 0 {
		o.Root, o.Fills = o.Text.FillValues(o.Root, inValues), o.Fills|inValues
	}
	found := kind.ReadObject(o)

	guesses := found.Guesses
	isUsed := map[uint32]bool{}
	for _, n := range slices.Concat(found.Used, found.Passed) {
		isUsed[n.ID] = n.ID != 0
	}
	all := append([]installer.Object{o}, o.With...)
	for _, n := range found.Used {
		for _, one := range all {
			if n.Line > 0 && n.File == one.Root.File {
				guesses = append(guesses, one.Text.GuessesIn(one.Text.LinesOf(n))...)
			}
		}
	}
	s.follow(found, o.Text, guesses)
	for _, one := range append(all[:1], o.With...) {
		s.restOfObject(one, isUsed)
	}
}

// unparsed reports a document of a kind that is not valid YAML. That is an error if it
// says that it is of that kind, unless it is a template, which may yet become valid.
func (s *search) unparsed(o installer.Object, kind *installer.Kind) {
	switch {
	case kind.IsPassive():
	case kind.HoldsAnything:
		s.restOfText(o.Site, o.Text)
	case isConditional(o.Text.Guesses()), !s.isNamed && kind.FillsIn(o.Root) == (installer.Fills{}) && hasVariableBy(o.Text, lineOf(o.Err)):
		s.noteUnread(o.Site, o.LineOf(o.Root), "are in a template that must be rendered first")
	case kind.Name == "" && kind.Is != nil && s.options.Format == "" && s.installers.FileAt(o.Whole.Name) == nil:
		s.noteUnread(o.Site, kubeletargs.ProblemsOf(o.Err)[0].Source, "are in YAML that cannot be parsed")
	default:
		s.note(kubeletargs.ProblemsOf(o.Err)...)
	}
}

// isConditional reports whether a template decides which lines are written.
func isConditional(guesses []source.Guess) bool {
	return slices.ContainsFunc(guesses, func(g source.Guess) bool { return g.Kind != source.Default })
}
