package find

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// toml reads a text as the file of the installer that knows it, since TOML names no kind.
func (s *search) toml(in installer.Inner) {
	for file := range s.installers.Files() {
		if in.As == nil && file.Language == source.TOML && file.Is != nil && file.Is(in.Text) {
			in.As = file.Kind
		}
	}
	if in.As == nil {
		s.restOfText(in.Site, in.Text)
		return
	}

	filled := in.Text.Fill(s.options.Fills | in.As.FillsIn(document.Node{}).BeforeParsing)
	o := installer.Object{Site: in.Site, Whole: in.Text, Documents: 1}
	o.Text, o.Root, o.Err = filled.ParseTOML()
	switch {
	case o.Err == nil:
		s.eachChoice(o, in.As)
	case isConditional(o.Text.Guesses()), o.Text.Mask().Hides(o.Text.Content):
		s.noteUnread(o.Site, kubeletargs.ProblemsOf(o.Err)[0].Source, "are in a template that must be rendered first")
	default:
		s.note(kubeletargs.ProblemsOf(o.Err)...)
	}
}
