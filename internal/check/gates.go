package check

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// gate returns the answer for a feature gate, whose text is true or false. Alone of
// all maps, gates merge by key with a config file's.
func (c *checker) gate(name string) answer {
	a := c.gateOfFlags(name)
	a.unseen = a.unseen || c.namesFile && !c.isSettled(name)
	return a
}

// gateOfFlags returns the answer for a gate before kubelet has read any config file.
func (c *checker) gateOfFlags(name string) answer {
	gates := c.get(kubelet.FeatureGates)
	stage := kubelet.FindGate(name).At(c.release)
	value, isNamed := gates.lookup(name)
	switch {
	case stage == kubelet.Absent:
		return answer{text: "true"} // rules ask only about features that are past their gate by then
	case c.minor < kubelet.Oldest && !isNamed:
		return answer{open: true} // the defaults of old releases are not known
	case stage.Locked() && c.minor >= kubelet.Oldest:
		return answer{text: strconv.FormatBool(stage.On())}
	case isNamed:
		return answer{text: value}
	}
	// AllAlpha and AllBeta set the gates that are not named (setUnsetAlphaGates).
	value, hasGroup := gates.lookup(stage.Group())
	if !hasGroup {
		value = strconv.FormatBool(stage.On())
	}
	return answer{text: value, open: gates.open, unseen: c.mayHaveMoreFlags(kubelet.FeatureGates)}
}

// isSettled reports whether nothing else can change a gate: it is absent, locked or named.
func (c *checker) isSettled(name string) bool {
	stage := kubelet.FindGate(name).At(c.release)
	_, isNamed := c.get(kubelet.FeatureGates).lookup(name)
	return isNamed || stage == kubelet.Absent || stage.Locked()
}

// needsGate records that what is said of the subject needs a gate, if that is off.
func (c *checker) needsGate(subject answer, key, what, name string) {
	if gate := c.gate(name); gate.is("false") {
		c.broken(subject, kubeletargs.Problem{Code: kubeletargs.NeedsGate, Key: key, Cause: what + " needs the feature gate " + name}, gate)
	}
}

// checkGateNames mirrors featureGate.SetFromMap, which refuses a gate that it does
// not know, and a locked one with another value.
func (c *checker) checkGateNames() {
	gates := c.get(kubelet.FeatureGates)
	if gates.given == nil {
		return
	}
	for name := range gates.given.Keys {
		if c.Full() {
			return
		}
		gate := kubelet.FindGate(name)
		stage := gate.At(c.release)
		value, known := gates.lookup(name)
		switch {
		case stage == kubelet.Absent:
			c.absentGate(gates, name)
		case stage.Locked() && known && value != strconv.FormatBool(stage.On()) && c.minor >= kubelet.Oldest:
			c.broken(gates, kubeletargs.Problem{Code: kubeletargs.LockedGate, Key: name,
				Cause: "gate " + name + " is locked to " + strconv.FormatBool(stage.On()) + " in kubelet " + kubelet.ReleaseName(c.release)})
		case gate.Span().Until < kubelet.Newest && c.wantsWarnings():
			c.warn(gates, kubeletargs.GoingAway, name, "kubelet "+kubelet.ReleaseName(gate.Span().Until+1)+" removes the gate "+name)
		}
	}
	for piece := range gates.given.OpenKeys {
		if piece.Key.Literals() != "" && !gates.given.Grammar.KeyFits(piece, hole.OneOf(kubelet.GateNames(c.release)...)) {
			c.absentGate(gates, piece.Key.String())
		}
	}
}

func (c *checker) absentGate(gates answer, name string) {
	var span kubelet.Span
	gate := kubelet.FindGate(name)
	if gate != nil {
		span = gate.Span()
	}
	p := c.absence("gate", span, kubeletargs.UnknownGate, kubeletargs.RemovedGate)
	p.Key = name
	p.Cause = report.Quote(name) + ": " + p.Cause
	if gate == nil && !c.Target.Waives(p) && (!p.Warning || c.wantsWarnings()) { // looking for a near name is slow
		if near := kubelet.NearestGate(name, c.release); near != "" {
			p.Fix = gates.renamed(name, near)
		}
	}
	c.broken(gates, p)
}

// checkGateDependencies mirrors featureGate.unsafeSetFromMap, which refuses a gate that
// is on while one that it needs is off. Kubelet checks its flags so before it reads a file.
func (c *checker) checkGateDependencies() {
	gates := c.get(kubelet.FeatureGates)
	if gates.text == "" {
		return
	}
	hasGroup := strings.Contains(gates.text, "All")
	for i := range kubelet.Dependencies {
		d := &kubelet.Dependencies[i]
		// The defaults meet every dependency, so only a change to one of the two can break it.
		if !d.Has(c.release) || !hasGroup && !strings.Contains(gates.text, d.Gate) && !strings.Contains(gates.text, d.Needs) {
			continue
		}
		gate := c.gateOfFlags(d.Gate)
		needed := c.gateOfFlags(d.Needs)
		if !gate.is("true") || !needed.is("false") {
			continue
		}
		p := kubeletargs.Problem{Code: kubeletargs.NeedsGate, Key: d.Needs,
			Cause: "gate " + d.Gate + " is on, and needs the gate " + d.Needs + ", which is off"}
		if c.isSettled(d.Gate) {
			p.Key = d.Gate
		}
		c.broken(gates, p, gate, needed)
	}
}

// checkDefaultingGates covers the gates that decide whether a config field gets a default
// (SetDefaults_KubeletConfiguration). With no config file, kubelet fills in defaults
// before it reads its flags, and then refuses the field as missing or as not allowed.
func (c *checker) checkDefaultingGates() {
	gates := c.get(kubelet.FeatureGates)
	file := c.get(kubelet.Config)
	if gates.text == "" || !file.isEmpty() || c.AsFile {
		return
	}
	file.unseen = file.unseen || c.namesFile // a drop-in could give the field
	for _, name := range [...]string{"KubeletCrashLoopBackOffMax", "KubeletEnsureSecretPulledImages"} {
		stage := kubelet.FindGate(name).At(c.release)
		gate := c.gateOfFlags(name)
		isChanged := stage != kubelet.Absent && gate.is(strconv.FormatBool(!stage.On()))
		dropInsGiveDefault := c.namesFile && gate.is("true")
		if isChanged && !dropInsGiveDefault {
			c.conflict(gates, name, "kubelet "+kubelet.ReleaseName(c.release)+" fails if the gate "+name+
				" is changed and there is no "+file.name(), file)
		}
	}
}
