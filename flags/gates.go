package flags

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// gate returns whether a gate is on, and whether the set names it. A gate that
// the release lacks counts as on, since the rules ask only about features that
// are past their gate by then.
func (c *checker) gate(name string) (on, named bool) {
	stage := catalog.FindGate(name).At(c.release)
	if stage == catalog.Absent || stage.Locked() {
		return stage == catalog.Absent || stage.On(), true
	}
	if value, ok := gateItems.Lookup(c.gates, name); ok {
		return value == "true", true
	}
	if value, ok := gateItems.Lookup(c.gates, stage.Group()); ok {
		return value == "true", false
	}
	return stage.On(), false
}

// needsGate records that what is said of a flag needs a gate, if that is off.
func (c *checker) needsGate(gate, flag, key, what string) {
	if on, named := c.gate(gate); !on {
		c.unless(!named && c.unseenGates(),
			kubeletargs.Problem{Code: kubeletargs.NeedsGate, Flag: flag, Key: key, Cause: what + " needs the feature gate " + gate})
	}
}

// unseenGates reports whether gates may be set elsewhere. Alone of all flags, they
// merge by key with a config file's.
func (c *checker) unseenGates() bool { return c.hasFile || c.incomplete(gatesFlag) }

func (c *checker) checkGates() {
	for it := range gateItems.Items(c.gates) {
		gate := catalog.FindGate(it.Key)
		stage := gate.At(c.release)
		switch {
		case stage == catalog.Absent:
			c.absentGate(it.Key, gate)
		case stage.Locked() && it.Value != strconv.FormatBool(stage.On()):
			c.errorf(kubeletargs.LockedGate, gatesFlag, it.Key, "gate %s is locked to %t in kubelet %s", it.Key, stage.On(), releaseName(c.release))
		case gate.Span().Until < catalog.Newest:
			c.warnf(kubeletargs.GoingAway, gatesFlag, it.Key, "kubelet %s removes the gate %s", releaseName(gate.Span().Until+1), it.Key)
		}
	}
	if c.gates != "" {
		c.checkDependencies()
		c.checkDefaultingGates()
	}
}

func (c *checker) absentGate(name string, gate *catalog.Gate) {
	var span *catalog.Span
	if gate != nil {
		span = new(catalog.Span)
		*span = gate.Span()
	}
	p := kubeletargs.Problem{Flag: gatesFlag, Key: name}
	if !c.absent(&p, "gate", span, kubeletargs.UnknownGate, kubeletargs.RemovedGate) {
		return
	}
	if p.Cause = report.Quote(name) + ": " + p.Cause; gate == nil {
		near := report.Nearest(name, func(yield func(string) bool) {
			for i := range catalog.Gates {
				if g := &catalog.Gates[i]; g.At(c.release) != catalog.Absent && !yield(g.Name) {
					return
				}
			}
		})
		if near != "" {
			p.Fix = c.set.find(gatesFlag).renamed(name, near)
		}
	}
	c.add(p)
}

// checkDependencies ignores a config file, as kubelet checks these before it reads one.
func (c *checker) checkDependencies() {
	groups := strings.Contains(c.gates, "All")
	for i := range catalog.Dependencies {
		d := &catalog.Dependencies[i]
		// The defaults meet every dependency, so only a change to one of the two can break it.
		if !d.Has(c.release) || !groups && !strings.Contains(c.gates, d.Gate) && !strings.Contains(c.gates, d.Needs) {
			continue
		}
		met, needsNamed := c.gate(d.Needs)
		if met {
			continue
		}
		if on, named := c.gate(d.Gate); on {
			p := kubeletargs.Problem{Code: kubeletargs.NeedsGate, Flag: gatesFlag, Key: d.Gate,
				Cause: "gate " + d.Gate + " is on, and needs the gate " + d.Needs + ", which is off"}
			if !named {
				p.Key = d.Needs
			}
			c.unless(c.incomplete(gatesFlag) && (!named || !needsNamed), p)
		}
	}
}

// checkDefaultingGates covers the gates that decide whether a config field gets a
// default. With no config file, kubelet fills in defaults before it reads its
// flags, and then refuses the field as missing or as not allowed.
func (c *checker) checkDefaultingGates() {
	for _, name := range [...]string{"KubeletCrashLoopBackOffMax", "KubeletEnsureSecretPulledImages"} {
		stage := catalog.FindGate(name).At(c.release)
		on, _ := c.gate(name)
		mended := c.given("config") != "" || c.mode&asFile != 0 || on && c.hasFile
		if stage != catalog.Absent && on != stage.On() && !mended {
			c.unless(c.incomplete("config") || c.hasFile, kubeletargs.Problem{Code: kubeletargs.Conflict, Flag: gatesFlag, Key: name,
				Cause: "kubelet " + releaseName(c.release) + " fails if the gate " + name + " is changed and there is no --config"})
		}
	}
}
