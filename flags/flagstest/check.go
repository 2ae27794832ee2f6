package flagstest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/installer/all"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/script"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Check reads text in a format, and returns what kubelet would refuse in any release from
// the target's through last. An empty version stands for the oldest of [flags.Releases],
// and an empty last for the newest. The text's flags lie over any sets that follow, such as
// the config file that they name, from config.Parse.
//
// The errors are those of the command "kubeletargs check FORMAT:FILE". So the text may leave to the
// machine whatever the format's route fills in: a shell's or a unit's variable, a specifier such as %H,
// or Jinja under Cluster API. What those hold is not judged, and neither is the lack of a flag that they could give.
//
// The error has one line for each problem, with the releases that have it, and
// [kubeletargs.ProblemsOf] returns those problems. Warnings are left out. So that a test cannot
// pass with nothing judged, it is an error if the text has no flags, or if a release is not one of [flags.Releases].
func Check(format formats.Format, text string, from flags.Target, last string, under ...flags.Set) error {
	releases, err := spanOf(from.Version, last)
	if err != nil {
		return err
	}
	if _, err := formats.Parse(string(format)); err != nil {
		return err
	}
	base := opaque.Open(flags.Merge(under...))

	var findings []finding
	for release := releases.Since; release <= releases.Until; release++ {
		from.Version = kubelet.ReleaseName(release)
		// An installer may read one text differently in each release.
		found := finder().InText("", []byte(text), find.Options{Release: from.Version, Format: string(format), OnlyJudges: true})
		problems := judge(found, base, check.Target(from))
		if len(problems) == 0 && !slices.ContainsFunc(found.Places, hasSettings) {
			return report.Errorf(kubeletargs.Unresolved, "the text has no kubelet flags in the format %s", format)
		}
		for _, problem := range problems {
			findings = record(findings, problem, release)
		}
	}
	lines := make([]error, len(findings))
	for i, f := range findings {
		lines[i] = f.err()
	}
	return errors.Join(lines...)
}

// finder is that of package scan, but for Terraform's parser. No format needs that, so an importer is spared its modules.
var finder = sync.OnceValue(func() *find.Finder { return find.New(all.Installers, find.Parsers{Shell: script.Read}) })

// judge returns the errors in what was found, with each place over the base.
func judge(found find.Result, base setting.Set, t check.Target) kubeletargs.Problems {
	problems := slices.Clone(found.Unjudged(t))
	for _, place := range found.Places {
		place.Under = setting.Merge(base, place.Under)
		problems = append(problems, place.Judge(t, setting.Set{})...)
	}
	return kubeletargs.ProblemsOf(report.WithoutRepeats(problems).Err())
}

func hasSettings(place find.Place) bool {
	set := place.Set()
	files := set.Files()
	return len(set.Given()) > 0 || !files.IsZero()
}

// spanOf returns the releases from first through last, all of which are known.
func spanOf(first, last string) (kubelet.Span, error) {
	since, err := kubelet.ParseRelease(cmp.Or(first, kubelet.ReleaseName(kubelet.Oldest)))
	if err != nil {
		return kubelet.Span{}, err
	}
	until, err := kubelet.ParseRelease(cmp.Or(last, kubelet.ReleaseName(max(since, kubelet.Newest))))
	if err != nil {
		return kubelet.Span{}, err
	}
	if until < since {
		return kubelet.Span{}, report.Errorf(kubeletargs.InvalidTarget,
			"there is no release from %s through %s", kubelet.ReleaseName(since), kubelet.ReleaseName(until))
	}
	for _, end := range [...]int{since, until} {
		if kubelet.Nearest(end) != end { // where even an unknown flag is only a warning
			return kubelet.Span{}, report.Errorf(kubeletargs.InvalidTarget,
				"kubelet %s cannot be judged: this version of the library knows %s to %s",
				kubelet.ReleaseName(end), kubelet.ReleaseName(kubelet.Oldest), kubelet.ReleaseName(kubelet.Newest))
		}
	}
	return kubelet.Span{Since: since, Until: until}, nil
}

// A finding is a problem, as the first of a run of releases has it.
type finding struct {
	problem  kubeletargs.Problem
	releases kubelet.Span
}

// record adds a release to the finding that the release before it had too, or else starts a new one.
func record(findings []finding, p kubeletargs.Problem, release int) []finding {
	i := slices.IndexFunc(findings, func(f finding) bool {
		return f.releases.Until == release-1 && unworded(f.problem) == unworded(p)
	})
	if i < 0 {
		return append(findings, finding{p, kubelet.Span{Since: release, Until: release}})
	}
	findings[i].releases.Until = release
	return findings
}

// unworded returns a problem without its cause, which may name the release.
func unworded(p kubeletargs.Problem) kubeletargs.Problem {
	p.Cause = ""
	return p
}

func (f finding) err() error {
	releases := kubelet.ReleaseName(f.releases.Since)
	if f.releases.Until > f.releases.Since {
		releases += " to " + kubelet.ReleaseName(f.releases.Until)
	}
	return fmt.Errorf("kubelet %s: %w", releases, kubeletargs.Problems{f.problem})
}
