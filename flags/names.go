package flags

import (
	"cmp"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// successor says what took the place of a removed flag.
func successor(name string) string {
	switch name {
	case "azure-container-registry-config":
		return "--image-credential-provider-config"
	case "docker-endpoint":
		return "--container-runtime-endpoint"
	case "experimental-bootstrap-kubeconfig":
		return "--bootstrap-kubeconfig"
	case "experimental-kernel-memcg-notification":
		return "--kernel-memcg-notification"
	case "register-schedulable":
		return "--register-with-taints"
	case "pod-infra-container-image", "network-plugin", "network-plugin-mtu", "cni-bin-dir", "cni-cache-dir", "cni-conf-dir":
		return "the container runtime's own configuration"
	}
	return ""
}

// exists reports whether the release has the flag, and records why if it does not.
func (c *checker) exists(e *entry) bool {
	var span *catalog.Span
	if e.facts != nil {
		span = &e.facts.Span
	}
	p := kubeletargs.Problem{Flag: e.name}
	switch {
	case span == nil || !span.Has(c.release):
		if c.absent(&p, "flag", span, kubeletargs.UnknownFlag, kubeletargs.RemovedFlag) {
			if next := successor(e.name); next != "" {
				p.Cause += "; use " + next
			} else if span == nil {
				c.suggestFlag(&p, e)
			}
			c.add(p)
		}
	case c.Windows && e.facts.Traits&catalog.LinuxOnly != 0:
		c.errorf(kubeletargs.UnknownFlag, e.name, "", "only the Linux kubelet has this flag")
	case !c.Windows && e.facts.Traits&catalog.WindowsOnly != 0:
		c.errorf(kubeletargs.UnknownFlag, e.name, "", "only the Windows kubelet has this flag")
	default:
		if span.Until < catalog.Newest {
			c.warnf(kubeletargs.GoingAway, e.name, "", "kubelet %s removes this flag", releaseName(span.Until+1))
		}
		return true
	}
	return false
}

// absent completes the problem of a flag or gate that the release lacks, and that
// the span of releases has, if any does. It reports whether the problem is wanted.
func (c *checker) absent(p *kubeletargs.Problem, noun string, span *catalog.Span, unknown, removed kubeletargs.Code) bool {
	kubelet := "kubelet " + releaseName(c.minor)
	switch {
	case span == nil && c.minor != c.release:
		p.Code, p.Warning = unknown, true
		p.Cause = "kubelet " + releaseName(c.release) + ", the nearest known release, does not have this " + noun
	case span == nil && c.Version == "":
		p.Code, p.Cause = unknown, "no known kubelet release has this "+noun
	case span == nil || span.Has(c.release):
		p.Code, p.Cause = unknown, kubelet+" does not have this "+noun
	case span.Since > c.release:
		p.Code, p.Cause = unknown, kubelet+" does not have this "+noun+" yet; it was added in "+releaseName(span.Since)
	case span.Until == catalog.Ancient:
		p.Code, p.Warning = removed, c.minor < c.release
		p.Cause = "this " + noun + " was removed before kubelet " + releaseName(catalog.Oldest)
	default:
		p.Code, p.Cause = removed, "this "+noun+" was removed in kubelet "+releaseName(span.Until+1)
	}
	return c.wants(p.Code, p.Warning)
}

// suggestFlag gives p the argument that e may have been meant as, or else only its name.
func (c *checker) suggestFlag(p *kubeletargs.Problem, e *entry) {
	near := nearestFlag(e.name, c.release)
	if near == "" {
		return
	}
	if args := e.grammar.appendArgs(nil, near, e.value); len(args) == 1 && !report.Secret(args[0]) && !report.SecretFlag(e.name) {
		p.Fix = accepted(args[0])
	}
	if p.Fix == "" {
		p.Cause += "; the nearest is --" + near
	}
}

const anyRelease = 0

// nearestFlag returns the flag of a release that name misspells or is the config field of.
func nearestFlag(name string, release int) string {
	byField, folded := "", chars.Fold(name)
	names := func(yield func(string) bool) {
		for i := range catalog.Flags {
			f := &catalog.Flags[i]
			if f.Has(release) || release == anyRelease && f.Until > catalog.Ancient {
				if strings.EqualFold(f.Field, folded) {
					byField = f.Name
				}
				if !yield(f.Name) {
					return
				}
			}
		}
	}
	near := report.Nearest(name, names)
	return cmp.Or(byField, near)
}
