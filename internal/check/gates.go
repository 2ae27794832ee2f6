package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// gate returns the answer for a feature gate, whose text is true or false. Alone of
// all maps, gates merge by key with a config file's.
func (c *checker) gate(name string) answer {
	gates := c.get(kubelet.FeatureGates)
	a := c.gateIn(gates, name)
	a.unseen = a.unseen || (c.table.NamesUnseenFile() || c.table.MayHaveMoreFields()) && !c.isSettled(gates, name)
	return a
}

// gatesOfFlags returns the answer for the gates before kubelet has read any config file.
func (c *checker) gatesOfFlags() answer {
	a := answer{setting: kubelet.FeatureGates, given: c.table.UsersFlag(kubelet.FeatureGates)}
	if all := c.table.Flag(kubelet.FeatureGates); all != nil {
		a.text, a.open = all.Value, all.Open()
	}
	return a
}

// gateIn returns the answer for one of the gates.
func (c *checker) gateIn(gates answer, name string) answer {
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
		if c.isInstallersKey(gates, name) {
			return answer{text: value}
		}
		return answer{setting: gates.setting, given: gates.given, byField: gates.byField, key: name, text: value}
	}
	// AllAlpha and AllBeta set the gates that are not named (setUnsetAlphaGates).
	value, hasGroup := gates.lookup(stage.Group())
	if !hasGroup {
		value = strconv.FormatBool(stage.On())
	}
	return answer{text: value, open: gates.open || c.Conditional, unseen: c.table.MayHaveMoreFlags(kubelet.FeatureGates)}
}

// isSettled reports whether nothing else can change a gate: it is absent, locked or named.
func (c *checker) isSettled(gates answer, name string) bool {
	stage := kubelet.FindGate(name).At(c.release)
	_, isNamed := gates.lookup(name)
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
func (c *checker) checkGateNames() { c.checkNamesIn(c.get(kubelet.FeatureGates)) }

func (c *checker) checkNamesIn(gates answer) {
	if gates.given == nil {
		return
	}
	for name := range c.keys(gates) {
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
		case c.wantsWarnings() && !c.isInstallersKey(gates, name):
			c.warnAhead(gates, gate)
		}
	}
	for piece := range gates.given.OpenKeys {
		if piece.Key.Literals() != "" && !gates.given.Grammar.KeyFits(piece, hole.OneOf(kubelet.GateNames(c.release)...)) {
			c.absentGate(gates, piece.Key.String())
		}
	}
}

// warnAhead warns of the first later release that refuses a gate as it is given.
func (c *checker) warnAhead(gates answer, gate *kubelet.Gate) {
	value, isKnown := gates.lookup(gate.Name)
	on := value == "true"
	// A release before the catalogue is judged by the first one in it, which may be the one that locks the gate.
	locks := gate.LockedAgainst(on, max(c.minor, kubelet.Ancient))
	switch last := gate.Span().Until; {
	case isKnown && locks != 0:
		cause := "kubelet " + kubelet.ReleaseName(locks) + " locks the gate " + gate.Name + " to " + strconv.FormatBool(!on)
		c.warn(gates, kubeletargs.GoingAway, gate.Name, cause)
	case last < kubelet.Newest:
		c.warn(gates, kubeletargs.GoingAway, gate.Name, "kubelet "+kubelet.ReleaseName(last+1)+" removes the gate "+gate.Name)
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
	before := c.Errors()
	flags := c.gatesOfFlags()
	c.checkDependenciesIn(flags)
	if all := c.get(kubelet.FeatureGates); all.text != flags.text && c.Errors() == before {
		c.checkDependenciesIn(all)
	}
}

// checkFileGates mirrors SetDefaults_KubeletConfiguration, which panics at gates that SetFromMap refuses.
// It runs on the main file and again on the drop-ins, and both times the files beat the flags.
func (c *checker) checkFileGates() {
	if c.table.Config.Refused {
		return
	}
	for _, stage := range [...]document.Node{c.table.Config.MainGates, c.table.Config.Node(kubelet.FeatureGates)} {
		text, _ := resolve.ReadField(&grammar.Gates, stage)
		text = grammar.Gates.Items.Merge(c.gatesOfFlags().text, text)
		if len(stage.Children) == 0 || text == c.get(kubelet.FeatureGates).text {
			continue
		}
		early := checker{Input: c.Input, minor: c.minor, release: c.release, table: c.table}
		early.ErrorsOnly = true
		given := setting.Given{Flag: setting.FlagOf(kubelet.FeatureGates), Value: text}
		gates := answer{setting: kubelet.FeatureGates, given: &given, text: text, open: c.get(kubelet.FeatureGates).open}
		early.checkNamesIn(gates)
		early.checkDependenciesIn(gates)
		for _, p := range early.Problems() {
			isKnown := func(known kubeletargs.Problem) bool { return known.Code == p.Code && known.Key == p.Key }
			if slices.ContainsFunc(c.Problems(), isKnown) {
				continue
			}
			p.Source = stage.Source
			if i := stage.Find(p.Key); i >= 0 {
				p.Source = stage.Children[i].Source
			}
			p.Flag, p.Field, p.Fix = "", kubelet.FeatureGates.FieldPath(), ""
			p.Cause += "; kubelet checks this file's gates before anything overrides them"
			c.Add(p)
		}
	}
}

func (c *checker) checkDependenciesIn(gates answer) {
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
		gate := c.gateIn(gates, d.Gate)
		needed := c.gateIn(gates, d.Needs)
		if !gate.is("true") || !needed.is("false") {
			continue
		}
		p := kubeletargs.Problem{Code: kubeletargs.NeedsGate, Key: d.Needs,
			Cause: "gate " + d.Gate + " is on, and needs the gate " + d.Needs + ", which is off"}
		if c.isSettled(gates, d.Gate) {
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
	if gates.text == "" || !file.isEmpty() || c.hasMainFile() || c.table.HasFiles() {
		return
	}
	file.unseen = file.unseen || c.table.NamesUnseenFile() // a drop-in could give the field
	for _, name := range [...]string{"KubeletCrashLoopBackOffMax", "KubeletEnsureSecretPulledImages"} {
		stage := kubelet.FindGate(name).At(c.release)
		gate := c.gateIn(gates, name)
		isChanged := stage != kubelet.Absent && gate.is(strconv.FormatBool(!stage.On()))
		dropInsGiveDefault := (c.table.NamesUnseenFile() || c.installerGives(kubelet.ConfigDir)) && gate.is("true")
		if isChanged && !dropInsGiveDefault {
			c.conflict(gates, name, "kubelet "+kubelet.ReleaseName(c.release)+" fails if the gate "+name+
				" is changed and there is no "+file.name(), file)
		}
	}
}
