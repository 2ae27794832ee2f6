package find

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file is the last pass. It goes through what no reader used, and names what looks like settings by the rule in mention.go.

// An unread is a line with settings that were not judged.
type unread struct {
	at   kubeletargs.Source
	site string
	why  string // continues "these "
}

// noteUnread records that the settings on a line were not judged.
func (s *search) noteUnread(site installer.Site, at kubeletargs.Source, why string) {
	at.Path = ""
	s.unread = append(s.unread, unread{at: at, site: site.Name, why: why})
}

// warningsOf returns one warning for each file. It stands at the first line, and lists the next few.
func warningsOf(all []unread) kubeletargs.Problems {
	const most = 5 // further lines
	slices.SortStableFunc(all, func(a, b unread) int {
		return cmp.Or(strings.Compare(a.at.File, b.at.File), cmp.Compare(a.at.Line, b.at.Line))
	})
	all = slices.CompactFunc(all, func(a, b unread) bool { return a.at == b.at })

	var warnings kubeletargs.Problems
	for len(all) > 0 {
		first := all[0]
		var others []string
		for all = all[1:]; len(all) > 0 && all[0].at.File == first.at.File; all = all[1:] {
			others = append(others, strconv.Itoa(all[0].at.Line))
		}
		cause := "these look like kubelet's settings, and were not judged: they " + first.why
		if first.site != "" {
			cause = first.site + ": " + cause
		}
		if len(others) > most {
			others = append(others[:most], "...")
		}
		if others != nil {
			cause += " (see also: line " + strings.Join(others, ", ") + ")"
		}
		warnings = append(warnings, report.NotJudged(first.at, cause))
	}
	return warnings
}

// restOfText names what a text says of kubelet. What has been read of it is blank.
func (s *search) restOfText(site installer.Site, t source.Text) {
	why := "are in a form that is not read"
	if isConditional(t.Guesses()) {
		why = "are in a template that must be rendered first"
	}
	s.noteMentions(site, t, why)
}

func (s *search) noteMentions(site installer.Site, t source.Text, why string) {
	m := s.mentionsUnder(t)
	m.readText(t.Show(t.Content))
	for _, line := range m.lines {
		s.noteUnread(site, t.At(line), why)
	}
}

// mentionsUnder returns a search of a text. All of one that is named for kubelet, or lies at one of its paths, stands under that word.
func (s *search) mentionsUnder(t source.Text) *mentions {
	return newMentions(&s.names, hasKubelet(path.Base(t.Name)) || s.installers.FileAt(t.Name) != nil)
}

// restOfObject reads the patches and the texts that lie in the unused part of an object, and names what else it says of kubelet.
func (s *search) restOfObject(o installer.Object, isUsed map[uint32]bool) {
	if o.Err != nil {
		s.restOfText(o.Site, o.Text)
		return
	}
	// Whichever tool reads the object, such as Terraform, Flux or Ansible, may fill in its texts.
	o.Fills = source.Template
	read := map[uint32]bool{}
	maps.Copy(read, isUsed)
	s.readWithin(o, o.Root, read)
	for _, line := range s.mentionsIn(o, read) {
		s.noteUnread(o.Site, kubeletargs.Source{File: o.Text.At(1).File, Line: line}, "are in a kind or place that is not known")
	}
}

// readWithin reads the patches and the texts under a node, and marks each in which it finds something.
func (s *search) readWithin(o installer.Object, n document.Node, isUsed map[uint32]bool) {
	before := s.progress()
	switch {
	case isUsed[n.ID] || n.Key == proseKey:
		return
	case source.IsPatch(n) && n.ID != o.Root.ID:
		patch := installer.Object{Site: o.Site, Root: o.Text.FillValues(n, o.Fills), Text: o.Text, Whole: o.Whole}
		s.object(patch, nil)
		isUsed[n.ID] = n.ID != 0
	case s.mayBeText(n):
		s.inner(installer.Inner{Site: o.Site, Text: o.Text.In(n).Named(n.Key)})
		isUsed[n.ID] = n.ID != 0 && s.progress() > before
	default:
		for _, child := range n.Children {
			s.readWithin(o, child, isUsed)
		}
	}
}

// proseKey is the key under which schemas and charts explain themselves.
const proseKey = "description"

// mayBeText reports whether a value may be a text in a language of its own: it has several lines,
// sets a variable of an installer's program, or would otherwise be named.
func (s *search) mayBeText(n document.Node) bool {
	if strings.Contains(strings.TrimSpace(n.Text), "\n") {
		return s.options.ReadsAll || mayGiveSettings(s.Finder, n.Text) || s.isNamedSo(n.Key) // as for a file
	}
	if !strings.ContainsAny(n.Text, " =") {
		return false
	}
	if slices.ContainsFunc(s.variables, func(name string) bool { return strings.Contains(n.Text, name+"=") }) {
		return true
	}
	m := newMentions(&s.names, false)
	m.read(n.Text, 0, 1, false)
	return m.lines != nil
}

// mentionsIn returns the lines on which the unused part of an object speaks of kubelet's settings.
func (s *search) mentionsIn(o installer.Object, isUsed map[uint32]bool) []int {
	r := treeReader{mentions: s.mentionsUnder(o.Whole), text: o.Text, isUsed: isUsed}
	r.readNode(&o.Root, 0)
	return r.lines
}

// A treeReader gives the unused keys and values of a tree to the rule, in order.
type treeReader struct {
	*mentions
	text    source.Text
	isUsed  map[uint32]bool
	waiting []waitingKey // those above the node, which count only once something is found under them
}

type waitingKey struct {
	node  *document.Node
	depth int
}

// readNode reads a node whose key lies at a depth.
func (r *treeReader) readNode(n *document.Node, depth int) {
	if r.isUsed[n.ID] || n.Key == proseKey {
		return
	}
	if n.Key != "" {
		r.waiting = append(r.waiting, waitingKey{n, depth})
	}
	value := strings.TrimSpace(n.Text)
	hasLostLines := len(n.Children) == 0 && isConditional(r.text.GuessesIn(source.Lines{First: n.Line, Last: n.Line}))
	if value != "" || hasLostLines {
		for _, key := range r.waiting {
			r.read(r.text.Show(key.node.Key), key.depth, key.node.Line, true)
		}
		r.waiting = r.waiting[:0]
	}
	if value != "" && !strings.Contains(value, "\n") { // or else it has been read as a text
		r.read(r.text.Show(value), depth+1, n.Line, false)
	}
	for i := range n.Children {
		childDepth := depth + 1
		if n.Kind == document.List && n.Children[i].Kind == document.Scalar {
			childDepth = depth // so that the items lie where a single value would
		}
		r.readNode(&n.Children[i], childDepth)
	}
	if last := len(r.waiting) - 1; last >= 0 && r.waiting[last].node == n {
		r.waiting = r.waiting[:last]
	}
}
