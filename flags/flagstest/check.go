package flagstest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer/all"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Check reads text in a format, and returns what kubelet would refuse in any release from
// the target's through last. An empty version stands for the oldest of [flags.Releases],
// and an empty last for the newest. The text's flags lie over any sets that follow, such as
// the config file that they name, from config.Parse.
//
// A service's command may leave things to the machine, as [formats.Format.DecodeTemplate] reads them:
// a ${NAME} in a value, or a last word such as $KUBELET_EXTRA_ARGS. What those hold is not judged,
// and neither is the lack of a flag that they could give.
//
// The error has one line for each problem, with the releases that have it, and
// [kubeletargs.ProblemsOf] returns those problems. Warnings are left out. Text that has
// no flags is an error, so that a test cannot pass by reading the wrong text.
func Check(format formats.Format, text string, from flags.Target, last string, under ...flags.Set) error {
	releases, err := spanOf(from.Version, last)
	if err != nil {
		return err
	}
	row, err := all.Installers.Format(string(format))
	if err != nil {
		return err
	}
	set, endsInVariable := read(format, text, hole.Variables)
	from.Partial, from.Windows = from.Partial || endsInVariable, from.Windows || row.Windows
	if set.Err() == nil && set.Equal(flags.Set{}) {
		return report.Errorf(kubeletargs.Unresolved, "the text has no kubelet flags in the format %s", format)
	}
	set = flags.Merge(flags.Merge(under...), set) // which keeps any error, for the target's waivers to judge

	var findings []finding
	for release := releases.Since; release <= releases.Until; release++ {
		from.Version = kubelet.ReleaseName(release)
		for _, problem := range kubeletargs.ProblemsOf(set.Check(from).Err()) {
			findings = record(findings, problem, release)
		}
	}
	lines := make([]error, len(findings))
	for i, f := range findings {
		lines[i] = f.err()
	}
	return errors.Join(lines...)
}

// read returns the flags in a text, with the errors of reading it, and whether a variable for more flags follows them.
// Where the format leaves it to a service manager, a value may have placeholders of the given kinds.
func read(format formats.Format, text string, kinds hole.Kinds) (set flags.Set, endsInVariable bool) {
	row, err := all.Installers.Format(string(format))
	if err != nil || row.ParseTemplate == nil {
		set, _ = format.Decode("", []byte(text))
		return set, false
	}
	inner, more := row.ReadTemplate("", text, kinds)
	return opaque.As[flags.Set](inner), len(more) > 0
}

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
