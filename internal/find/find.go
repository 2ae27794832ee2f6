// Package find finds the places in files that configure a kubelet. It is the one way from a file to a
// verdict, for package scan, for the decoders of package formats and for every command.
//
// Each text is parsed for what it says it is. Its objects, calls and variables are offered to the list
// of installers, whose readers return places and the texts within, which are read in turn. One last
// pass, in rest.go, names what no reader used. No installer is known here by name.
package find

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A Finder finds the input of some installers. It is safe for concurrent use.
type Finder struct {
	installers installer.List
	parsers    Parsers
	variables  []string // of the environment, that some program takes arguments from
	names      names
	signs      *signs
}

// Parsers are those of the large languages. They are passed in, so that only the programs that read
// those link them. Where one is nil, what its language says of kubelet is only named.
type Parsers struct {
	Shell     func(t source.Text, variables []string) (source.Script, error)
	Terraform func(source.Text) source.Literal
}

// New returns a finder.
func New(installers installer.List, parsers Parsers) *Finder {
	f := &Finder{installers: installers, parsers: parsers, names: namesOf(installers), signs: signsOf(installers)}
	for program := range installers.Programs() {
		f.variables = append(f.variables, program.Variables...)
	}
	return f
}

// Options are what the caller knows of the files.
type Options struct {
	// Release is the kubelet's, in place of any that a file names.
	Release string
	// Format, if set, says what a single file is, in place of its contents.
	Format string
	// OnlyJudges says that the caller wants a verdict, and no values. Whatever only the machine knows is
	// then a placeholder and no error, such as a unit's specifier, or a shell's variable in the text of a Format.
	OnlyJudges bool
	// Fills is what a tool of the caller's own fills in in each file of YAML.
	Fills source.Syntax
	// Folder is put before each file's name.
	Folder string
	// LeavesOut, if set, reports whether a file or folder under a folder is not to be looked into. It gets the name that the result would have.
	LeavesOut func(name string) bool
	// SkipsUnrelated has a named file read as one of a folder is. It is then no error to find nothing.
	SkipsUnrelated bool
	// Sees, if set, is called with each text that is found within a file, as the node would have it. Files are read several at a time.
	Sees func(text string)
	// ReadsAll has a folder's files parsed though they have no sign of any installer. That changes no result.
	ReadsAll bool
}

// A Result is what was found, in order of file and line.
type Result struct {
	Name   string // of the file or folder
	Places []Place
	// Problems are those that belong to no place. No waiver has been applied to them.
	Problems kubeletargs.Problems
	// LeftOut names the files and folders that the options left out.
	LeftOut []string
	// IsBlank says that the file holds nothing but comments.
	IsBlank bool

	format     installer.Format // the caller's, if it gave one
	mayBeEmpty bool
}

// A search reads one file, or one file with its drop-ins.
type search struct {
	*Finder
	options Options
	isNamed bool // the caller named the file, and so expects it to be about kubelet

	places   []Place
	problems kubeletargs.Problems
	unread   []unread
	edits    edits
	installs map[string]string // by format, the one release that the file's calls install, or "" if there are several
}

// read returns what a file gives. The files after it are those in the folder of its drop-ins.
func (f *Finder) read(files []source.File, options Options, isNamed bool) Result {
	s := search{Finder: f, options: options, isNamed: isNamed, installs: map[string]string{}}
	texts := source.Open(files...)
	site := installer.Site{Release: options.Release, IsPinned: options.Release != ""}
	result := Result{Name: files[0].Name, IsBlank: texts[0].FirstStatement() == ""}

	if options.Format == "" {
		s.withDropIns(site, texts)
		s.tryLastResorts(site, texts[0])
	} else if format, err := f.installers.Format(options.Format); err != nil {
		s.problems = kubeletargs.ProblemsOf(err)
	} else {
		result.format = format
		s.inFormat(site, texts, format)
	}

	if p, isExceeded := texts[0].Exceeded(); isExceeded && (isNamed || texts[0].IsPacked() || f.mayMatter(files)) {
		s.problems = append(s.problems, p)
	}
	for i, place := range s.places {
		s.places[i].isOfFolder = !isNamed
		s.places[i].Release = cmp.Or(place.Release, s.installs[place.Format])
	}
	slices.SortStableFunc(s.places, func(a, b Place) int {
		return cmp.Or(strings.Compare(a.At.File, b.At.File), cmp.Compare(a.At.Line, b.At.Line))
	})
	result.Places = s.places
	result.Problems = installer.Unmasked(append(s.problems, warningsOf(s.unread)...), texts[0].Mask())
	return result
}

// inFormat reads a file that the caller says has a format.
func (s *search) inFormat(site installer.Site, texts []source.Text, format installer.Format) {
	t := texts[0]
	site.Option, site.Windows = format.Option, format.Windows
	if format.Open != nil {
		if inner, ok := format.Open(t); ok {
			inner.Site = site
			s.inner(inner, dropInsOf(inner.DropIns, texts)...)
			return
		}
	}
	reading := installer.Failed(report.CheckSize(len(t.AsSaved())))
	switch {
	case reading.Problems != nil:
	case s.options.OnlyJudges:
		reading = format.ReadForVerdict(t)
	default:
		reading = format.Parse(t.AsSaved(), format.Option)
	}
	if format.Check != nil {
		reading.Problems = append(reading.Problems, format.Check(reading.Words)...)
	}
	reading.Add(installer.Reading{Preset: format.Preset})
	reading = reading.Relocated(func(at kubeletargs.Source) kubeletargs.Source {
		return report.Within(kubeletargs.Source{File: t.Name}, at)
	})
	place := installer.Place{Site: site.Called(format.Name), At: t.At(1), Reading: reading, Format: format.Name}
	if format.IsVariable {
		place.Variable = format.Option
	}
	place.IsWhole = !format.Partial && !leavesFlagsOut(reading, t)
	s.places = append(s.places, Place{Place: place, text: t, IsAllOfFile: format.Open == nil})
}

// leavesFlagsOut reports whether kubelet may get more flags than a reading has, from a placeholder or from what was not read.
func leavesFlagsOut(reading installer.Reading, t source.Text) bool {
	_, unknown := reading.Arguments(t.Mask())
	isUnread := func(p kubeletargs.Problem) bool { return p.Code == kubeletargs.Unresolved }
	return len(unknown) > 0 || slices.ContainsFunc(reading.Problems, isUnread)
}

// tryLastResorts reads a named file in which nothing was found as whatever it is like.
func (s *search) tryLastResorts(site installer.Site, t source.Text) {
	isYAML := t.Language() == source.YAML || t.Language() == source.Unknown
	for _, i := range s.installers {
		if !s.isNamed || !isYAML || i.LastResort == nil || len(s.places) > 0 || s.problems.Err() != nil {
			continue
		}
		filled := t.Fill(s.options.Fills)
		if found := i.LastResort(site, filled); len(found.Places) > 0 {
			s.problems, s.unread = nil, nil
			s.follow(found, filled, filled.Guesses())
		}
	}
}

// follow records a reader's places, about which there are the given guesses, and reads what it found within them.
func (s *search) follow(found installer.Findings, t source.Text, guesses []source.Guess) {
	start := s.now()
	defer s.markEdited(start)
	if found.Join != nil {
		defer s.join(found, start.places, guesses)
	}
	for _, place := range found.Places {
		s.places = append(s.places, Place{Place: place, text: t, guesses: guesses})
	}
	s.note(found.Problems...)
	for _, o := range found.Objects {
		s.object(o, nil)
	}
	for _, group := range byMainFile(found.Texts, func(inner installer.Inner) string { return inner.Text.Name }) {
		if len(group) == 1 {
			s.inner(group[0])
			continue
		}
		texts := make([]source.Text, len(group))
		for i, inner := range group {
			texts[i] = inner.Text
		}
		s.withDropIns(group[0].Site, texts)
	}
}

// join applies found.Join to the places within found, whose own places start at an index and have the guesses.
func (s *search) join(found installer.Findings, first int, guesses []source.Guess) {
	firstWithin := first + len(found.Places)
	isAnyJoined := false
	for i := firstWithin; i < len(s.places); i++ {
		within := &s.places[i]
		var isJoined bool
		if within.Place, isJoined = found.Join(within.Place); isJoined {
			within.guesses, isAnyJoined = slices.Concat(guesses, within.guesses), true
		}
	}
	if isAnyJoined {
		s.places = slices.Delete(s.places, first, firstWithin)
	}
}

// note records problems that belong to no place. Their text may be another program's, so none of it is kept.
func (s *search) note(problems ...kubeletargs.Problem) {
	for _, p := range problems {
		s.problems = append(s.problems, report.Foreign(p))
	}
}

// progress returns a number that grows with each thing that is found or named.
func (s *search) progress() int { return len(s.places) + len(s.problems) + len(s.unread) }
