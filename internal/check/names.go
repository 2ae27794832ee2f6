package check

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// exists reports whether the release has the flag, and records why if it does not.
// Kubelet exits at a flag that it does not know (pflag's Parse).
func (c *checker) exists(g *setting.Given) bool {
	flag := g.Setting.Flag(c.release)
	span := g.Setting.FlagSpan()
	switch {
	case flag == nil:
		c.absentFlag(g)
	case c.Target.Windows && flag.Traits.Has(kubelet.LinuxOnly):
		c.add(g, kubeletargs.Problem{Code: kubeletargs.UnknownFlag, Cause: "only the Linux kubelet has this flag"})
	case !c.Target.Windows && flag.Traits.Has(kubelet.WindowsOnly):
		c.add(g, kubeletargs.Problem{Code: kubeletargs.UnknownFlag, Cause: "only the Windows kubelet has this flag"})
	default:
		if span.Until < kubelet.Newest && c.wantsWarnings() {
			c.add(g, kubeletargs.Problem{Code: kubeletargs.GoingAway, Warning: true,
				Cause: "kubelet " + kubelet.ReleaseName(span.Until+1) + " removes this flag"})
		}
		return true
	}
	return false
}

func (c *checker) absentFlag(g *setting.Given) {
	p := c.absence("flag", g.Setting.FlagSpan(), kubeletargs.UnknownFlag, kubeletargs.RemovedFlag)
	p.Flag = g.Name
	if c.Target.Waives(p) || p.Warning && !c.wantsWarnings() {
		return // looking for a near name is slow
	}
	if successor := g.Setting.Row().Successor; successor != "" {
		p.Cause += "; use " + successor
	}
	if field := c.fieldNamed(g); field != "" {
		p.Cause += "; only the config field " + field + " gives this setting"
		c.add(g, p)
		return
	}
	if g.Setting != kubelet.None {
		c.add(g, p)
		return
	}
	p = g.Locate(p)
	if len(g.Verbatim) == 1 {
		p.Fix = setting.Respelt(g.Name, g.Verbatim[0], c.release)
	}
	if p.Fix == "" {
		if near := kubelet.NearestFlag(g.Name, c.release); near != kubelet.None {
			p.Cause += "; the nearest is --" + near.FlagName()
		}
	}
	c.Add(p)
}

// fieldNamed returns the path of the field, with no flag in this release, that a flag is named after, or "".
func (c *checker) fieldNamed(g *setting.Given) string {
	name := chars.Fold(g.Name)
	for s := range kubelet.WithFields("") {
		if s.Field(c.release) == nil || s.Flag(c.release) != nil {
			continue
		}
		path := strings.ToLower(s.FieldPath())
		group, last, _ := strings.Cut(path, ".")
		if s == g.Setting || name == group+last || name == last || name == path {
			return s.FieldPath()
		}
		if name == group && !hasFlagUnder(s.FieldPath()[:len(group)]) {
			return s.FieldPath()[:len(group)]
		}
	}
	return ""
}

// hasFlagUnder reports whether any field of a group has a flag.
func hasFlagUnder(group string) bool {
	for s := range kubelet.WithFields(group + ".") {
		if s.FlagName() != "" {
			return true
		}
	}
	return false
}

// absence returns the problem of a flag or gate that the release lacks. The span
// is that of the releases that have it, and is zero if none does.
func (c *checker) absence(noun string, span kubelet.Span, unknown, removed kubeletargs.Code) kubeletargs.Problem {
	lacks := "kubelet " + kubelet.ReleaseName(c.minor) + " does not have this " + noun
	never := span == kubelet.Span{}
	switch {
	case never && c.minor != c.release:
		return kubeletargs.Problem{Code: unknown, Warning: true,
			Cause: "kubelet " + kubelet.ReleaseName(c.release) + ", the nearest known release, does not have this " + noun}
	case never && c.Target.Version == "":
		return kubeletargs.Problem{Code: unknown, Cause: "no known kubelet release has this " + noun}
	case never || span.Has(c.release):
		return kubeletargs.Problem{Code: unknown, Cause: lacks}
	case span.Since > c.release:
		return kubeletargs.Problem{Code: unknown, Cause: lacks + " yet; it was added in " + kubelet.ReleaseName(span.Since)}
	case span.Until == kubelet.Ancient:
		return kubeletargs.Problem{Code: removed, Warning: c.minor < c.release,
			Cause: "this " + noun + " was removed before kubelet " + kubelet.ReleaseName(kubelet.Oldest)}
	}
	return kubeletargs.Problem{Code: removed, Cause: "this " + noun + " was removed in kubelet " + kubelet.ReleaseName(span.Until+1)}
}
