package scan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A scanner finds and judges the places of one file, or of one group of files.
type scanner struct {
	options *Options
	forced  formats.Format // the format that the caller gave the file, without its option
	phase   string         // that option, for kubeadm and Cluster API

	source string     // the file's text, in which no token may be found
	masked string     // that of a YAML file, with tokens for its placeholders
	mask   *hole.Mask // nil until there is a placeholder

	places   []Place
	unjudged kubeletargs.Problems
}

func (s *scanner) result() Result {
	slices.SortStableFunc(s.places, func(a, b Place) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return Result{Places: s.places, Unjudged: s.unjudged}
}

// note records problems that belong to no place.
func (s *scanner) note(problems ...kubeletargs.Problem) {
	for _, p := range s.shown(problems) {
		s.unjudged = append(s.unjudged, report.Foreign(p))
	}
}

// notJudged warns of settings that were not judged. The reason continues "settings ".
func (s *scanner) notJudged(around site, at kubeletargs.Source, reason string) {
	cause := "these look like kubelet's settings " + reason + ", and were not judged"
	if around.name != "" {
		cause = around.name + ": " + cause
	}
	at.Path = ""
	s.note(installer.NotJudged(at, cause))
}

// shown returns problems with their placeholders as they were written.
func (s *scanner) shown(problems kubeletargs.Problems) kubeletargs.Problems {
	if s.mask == nil {
		return problems
	}
	problems = slices.Clone(problems)
	for i := range problems {
		p := &problems[i]
		if s.mask.Hides(p.Text) {
			p.Offset = len(s.show(p.Text[:min(p.Offset, len(p.Text))]))
		}
		for _, text := range []*string{&p.Path, &p.Key, &p.Text, &p.Cause, &p.Fix} {
			*text = s.show(*text)
		}
	}
	return problems
}

// version returns the release that a site is judged for, or "" for any.
func (s *scanner) version(at site) string { return cmp.Or(s.options.Target.Version, at.version) }

// A route is what the way to kubelet adds to the caller's target.
type route struct {
	partial, windows bool // as in a [flags.Target]
	hasConfig        bool // an installer gives kubelet a config file, which is not shown
}

// routeOf returns the route of a format.
func routeOf(format formats.Format) route {
	target := format.Target(flags.Target{})
	return route{partial: target.Partial, windows: target.Windows, hasConfig: format.HasConfig()}
}

// judge records a place: what an installer's reader made of it.
func (s *scanner) judge(at site, line int, reading installer.Reading) {
	via := route{partial: true, windows: at.windows || reading.Windows}
	s.judgeSet(at, line, opaque.As[flags.Set](reading.Flags(s.mask)), via)
}

// judgeNodeConfigs records the NodeConfigs of one node as one place. Nodeadm appends
// their flags, and lays each one's config over those before it.
func (s *scanner) judgeNodeConfigs(at site, line int, readings []installer.Reading) {
	var all installer.Reading
	var layers []setting.Set
	for _, reading := range readings {
		all.Words = append(all.Words, reading.Words...)
		all.Problems = append(all.Problems, reading.Problems...)
		reading.Words, reading.Problems = nil, nil
		layers = append(layers, reading.Flags(s.mask))
	}
	set := setting.Merge(append(layers, all.Flags(s.mask))...)
	s.judgeSet(at, line, opaque.As[flags.Set](set), route{partial: true})
}

// judgeConfigFile records a whole file that is a KubeletConfiguration, as kubelet
// reads it. One that lies where drop-ins do is judged as a drop-in.
func (s *scanner) judgeConfigFile(t text) {
	file := configfile.Parse(t.file, []byte(t.content))
	file.Mask = s.mask
	files := configfile.Files{Main: &file}
	if hasExtension(t.file, ".conf") && strings.HasSuffix(path.Dir(t.file), ".d") {
		unseen := configfile.Embedded(document.Node{})
		files = configfile.Files{Main: &unseen, HasDir: true, DropIns: []configfile.File{file}}
	}
	s.judgeSet(t.called(configfile.Kind), 1, opaque.As[flags.Set](setting.Set{}.WithFiles(files)), route{})
}

func (s *scanner) judgeSpec(at site, spec setting.Set) {
	s.judgeSet(at.called("spec"), 1, opaque.As[flags.Set](spec), route{})
}

// judgeSet records a place.
func (s *scanner) judgeSet(at site, line int, set flags.Set, via route) {
	target := s.options.Target
	target.Version = s.version(at)
	target.Partial = target.Partial || via.partial
	target.Windows = target.Windows || via.windows
	set = flags.Merge(set, s.options.Over)
	place := Place{File: at.file, Line: line, Name: at.name, Flags: set, Target: target}
	input := check.Input{Flags: opaque.Open(set), Target: check.Target(target)}
	if via.hasConfig {
		input.Flags = input.Flags.WithPreset(installer.VariablePreset(installer.ExtraArgs))
	}
	place.Problems = s.shown(check.Run(input))
	for i, p := range place.Problems {
		isOfCallersTarget := p.Code == kubeletargs.InvalidTarget && s.options.Target.Version != ""
		if p.Source == (kubeletargs.Source{}) && !isOfCallersTarget {
			place.Problems[i].Source = at.onLine(line)
		}
	}
	for _, g := range opaque.Open(set).Given() {
		if g.Open() { // whose placeholder no one may take for its value
			const cause = "the value is filled in later, so it can only be checked"
			p := g.Locate(kubeletargs.Problem{Code: kubeletargs.Unresolved, Cause: cause})
			place.Flags = opaque.As[flags.Set](setting.Failed(s.shown(kubeletargs.Problems{p})))
			break
		}
	}
	s.places = append(s.places, place)
}
