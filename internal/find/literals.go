package find

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// terraform reads the objects and the texts that a Terraform file spells out.
func (s *search) terraform(site installer.Site, t source.Text) {
	if s.parsers.Terraform == nil {
		s.restOfText(site, t)
		return
	}
	file := s.parsers.Terraform(t)
	if file.Node.Kind == document.Null {
		s.noteMentions(site, t, "are in Terraform that cannot be parsed")
		return
	}
	site.Fills = source.Template // a here-document's directives, and what it leaves for a later tool
	first := len(s.places)
	used := s.literals(installer.Object{Site: site, Text: t}, file, false)
	for i := first; i < len(s.places); i++ { // a module may merge it with others, so it is not all that its node gets
		s.places[i].Reading.Preset.Complete = false
	}
	s.restOfText(site, t.Blanked(used))
}

// literals reads a literal, unless it is part of one that has been read, and then those within it.
// It returns where those in which something was found were typed.
func (s *search) literals(in installer.Object, literal source.Literal, isRead bool) (used []source.Span) {
	first := len(s.places)
	if !isRead && s.literal(in, literal.Node) {
		isRead, used = true, append(used, literal.Typed)
	}
	for i := first; i < len(s.places); i++ {
		s.places[i].isPiece = literal.IsPiece
	}
	isInTree := literal.Node.Kind != document.Scalar // whereas no reader sees what an unknown value holds
	for _, part := range literal.Parts {
		used = append(used, s.literals(in, part, isRead && isInTree)...)
	}
	return used
}

// literal reads an object of a known kind, a patch or a text, and reports whether nothing more is to be said of it.
func (s *search) literal(o installer.Object, n document.Node) bool {
	before := s.progress()
	o.Root = n.Named("")
	o.Whole = o.Text.In(document.Node{Source: n.Source}) // since it is a part of its file, and no file itself
	switch {
	case n.Key == proseKey:
		return true
	case n.Open:
	case source.IsPatch(n):
		s.object(o, nil)
	case n.Kind == document.Map:
		if kind := s.installers.KindOf(o); kind != nil {
			s.object(o, kind)
		}
	case s.mayBeText(n):
		if strings.HasSuffix(n.Text, "=") || strings.HasSuffix(n.Text, ",") { // so it is the start of a longer text
			n.Text += o.Text.Placeholder("${...}")
		}
		s.inner(installer.Inner{Site: o.Site, Text: o.Text.In(n).Named(n.Key)})
	}
	return s.progress() > before
}
