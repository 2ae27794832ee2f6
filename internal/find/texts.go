package find

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// withDropIns reads a file and the files in the folder of its drop-ins: together if an installer does, and otherwise each alone.
func (s *search) withDropIns(site installer.Site, texts []source.Text) {
	main, _ := mainFileOf(texts[0].Name)
	for file := range s.installers.Files() {
		if file.DropIns == nil || !file.IsAt(main) || !file.IsShared && s.installers.FileAt(texts[0].Name) == nil {
			continue
		}
		dropIns := dropInsOf(file.DropIns, texts)
		if file.IsShared && (len(dropIns) == 0 || !s.isAnyOf(file.Kind, site, texts)) {
			continue
		}
		s.inner(installer.Inner{Site: site, Text: texts[0], Language: file.Language, As: file.Kind, AreOne: true}, dropIns...)
		return
	}
	for i, t := range texts {
		if i == 0 || !s.isNamed || !t.IsFile() { // the caller named only the first
			s.inner(installer.Inner{Site: site, Text: t})
		}
	}
}

// dropInsOf returns those of the texts after the first whose names match one of the patterns, or that may hold such.
func dropInsOf(patterns []string, texts []source.Text) []source.Text {
	return slices.DeleteFunc(slices.Clone(texts[1:]), func(t source.Text) bool {
		isLinkedFolder := t.Unseen != "" && strings.HasSuffix(t.Name, ".d") && patterns != nil
		return !isLinkedFolder && !installer.IsDropIn(patterns, t.Name)
	})
}

// isAnyOf reports whether a document of one of the texts is of a kind, by its keys.
func (s *search) isAnyOf(kind *installer.Kind, site installer.Site, texts []source.Text) bool {
	return slices.ContainsFunc(texts, func(t source.Text) bool {
		in := installer.Inner{Site: site, Text: t.Rendered(), As: kind}
		return t.Unseen == "" && slices.ContainsFunc(s.objectsIn(in), kind.Is)
	})
}

// inner reads a text in its language. Any drop-ins are read together with it.
func (s *search) inner(in installer.Inner, dropIns ...source.Text) {
	defer s.markEdited(s.now())
	s.noteEdits(in.Text.Name)
	file := s.installers.FileAt(in.Text.Name)
	if in.Text.Unseen != "" && len(dropIns) == 0 {
		if file != nil || in.As != nil {
			s.noteUnread(in.Site, in.Text.At(1), "are in a file that "+in.Text.Unseen)
		}
		return
	}

	for _, i := range s.installers {
		if i.Overlooks != nil && in.Text.IsFile() {
			in.Loss = cmp.Or(in.Loss, i.Overlooks(in.Text))
		}
	}

	if s.options.Sees != nil && !in.Text.IsFile() {
		s.options.Sees(in.Text.Show(in.Text.Content))
	}

	in.Text = in.Text.Rendered().Fill(in.Fills & source.Actions)
	file = cmp.Or(file, s.installers.FileAt(in.Text.Name)) // a template's name has lost its ending
	if in.Language == source.Unknown {
		in.Language = s.languageOf(in.Text, file)
		if file != nil && in.As == nil {
			in.As, in.AreOne = file.Kind, file.DropIns != nil
		}
	}
	if in.Language != source.YAML && in.Language != source.Shell { // whose variables are filled in later, or are its own
		in.Text = in.Text.Fill(in.Fills & source.Variables)
	}

	// A file of YAML or Terraform may be for many nodes, and one in no known language has no places.
	isForOneNode := !slices.Contains([]source.Language{source.YAML, source.Terraform, source.Unknown}, in.Language)
	if isForOneNode || !in.Text.IsFile() {
		s.noteEdits(in.Text.Content)
	}

	firstPlace, firstProblem := len(s.places), len(s.problems)
	switch in.Language {
	case source.YAML:
		s.yaml(in, dropIns)
	case source.TOML:
		s.toml(in)
	case source.Shell:
		s.shell(in.Site, in.Text)
		s.checkSaving(in.Text, firstPlace)
	case source.PowerShell:
		s.script(in.Site, in.Text, source.Script{Calls: in.Text.PowerShellCalls()}, source.PowerShell)
	case source.MIME:
		s.mime(in.Site, in.Text)
	case source.Unit:
		s.unit(in.Site, in.Text)
	case source.Environment:
		s.environment(in.Site, in.Text)
	case source.Terraform:
		s.terraform(in.Site, in.Text)
	case source.Binary:
	case source.Prose:
		if s.isNamed || !in.Text.IsFile() {
			s.restOfText(in.Site, in.Text)
		}
	default:
		s.restOfText(in.Site, in.Text)
	}
	if in.IsSecret {
		copy(s.problems[firstProblem:], concealed(s.problems[firstProblem:]))
	}
}

// languageOf returns the language of a text, which an installer may know as one of its files.
func (s *search) languageOf(t source.Text, file *installer.File) source.Language {
	if file != nil {
		return file.Language
	}
	if language := t.Language(); language != source.Unknown {
		return language
	}
	if t.IsBinary() {
		return source.Binary
	}
	for file := range s.installers.Files() {
		if file.Is != nil && file.Is(t) {
			return file.Language
		}
	}
	// A file of a folder may be anything. What lies in another, or was named, is meant for a machine.
	extension := path.Ext(t.Name)
	if !t.IsFile() || s.isNamed && (extension == "" || extension == ".txt" || t.LikelyLanguage() == source.YAML) {
		return t.LikelyLanguage()
	}
	return source.Unknown
}

// mime reads user data in parts: those of an installer's type together, and each other alone.
func (s *search) mime(site installer.Site, t source.Text) {
	parts, rest, err := t.Parts()
	for file := range s.installers.Files() {
		if file.MediaType == "" || !strings.Contains(t.Content, file.MediaType) {
			continue
		}
		// An installer's own reader is strict, where cloud-init takes what it can.
		s.note(kubeletargs.ProblemsOf(err)...)
		if err == nil && file.CheckMessage != nil {
			s.note(file.CheckMessage(t)...)
		}
		var own []source.Text
		parts = slices.DeleteFunc(parts, func(part source.Text) bool {
			if part.MediaType == file.MediaType {
				unpacked, _ := part.Unpacked()
				own = append(own, unpacked)
			}
			return part.MediaType == file.MediaType
		})
		if own != nil {
			s.inner(installer.Inner{Site: site, Text: own[0], Language: file.Language, As: file.Kind, AreOne: true}, own[1:]...)
		}
	}
	for _, i := range s.installers {
		if i.Parts != nil {
			for _, inner := range i.Parts(site, t, parts) {
				s.inner(inner)
			}
		}
	}
	if err != nil && s.problems.Err() == nil {
		s.restOfText(site, rest)
	}
}

// mainFileOf returns the file that a path would be a drop-in of, or else the path, and whether it is the former.
func mainFileOf(name string) (main string, isDropIn bool) {
	if main, isDropIn = strings.CutSuffix(path.Dir(name), ".d"); isDropIn {
		return main, true
	}
	return strings.CutSuffix(name, ".d") // the folder itself, where it is a link
}

// byMainFile returns the items in groups, each of a file and those in the folder of its drop-ins, in the order that they are read in.
func byMainFile[Item any](items []Item, nameOf func(Item) string) [][]Item {
	var groups [][]Item
	index := map[string]int{}
	hasMain := map[string]bool{}
	for _, item := range items {
		main, isDropIn := mainFileOf(nameOf(item))
		i, exists := index[main]
		// Only a file has drop-ins. A folder such as conf.d may hold any number of unrelated files.
		if !exists || path.Ext(main) == "" || !isDropIn && hasMain[main] {
			i = len(groups)
			index[main] = i
			groups = append(groups, nil)
		}
		hasMain[main] = hasMain[main] || !isDropIn
		groups[i] = append(groups[i], item)
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b Item) int { return strings.Compare(nameOf(a), nameOf(b)) })
	}
	return groups
}
