package check

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file lays the flags over the config files, so that rules see one value for each
// setting. A field becomes a [setting.Given] like a flag's, with no Name.

// loadFiles reads the files as the release does, and adds their fields to what is given.
func (c *checker) loadFiles() {
	c.noteUnseenFiles()
	if c.files.IsZero() {
		return
	}
	var found report.Report
	c.config = c.Flags.Load(c.files, c.release, c.Target.Windows, &found)
	for _, p := range found.Problems() {
		if p.Code == kubeletargs.UnknownField && c.minor != c.release {
			p.Warning = true
		}
		if !slices.Contains(c.Flags.Problems(), p) {
			c.addFileProblem(p)
		}
	}
	c.given = append(make([]setting.Given, 0, len(c.given)+len(c.config.Values)), c.given...)
	for i := range c.config.Values {
		v := &c.config.Values[i]
		switch flag := c.flag(v.Setting); {
		case v.Default || c.Full():
		case flag == nil || flag.IsIgnored():
			c.set(c.givenBy(v))
		default:
			c.override(flag, v)
		}
	}
}

// addFileProblem records a problem of reading a file. No waiver makes kubelet read one that it refuses.
func (c *checker) addFileProblem(p kubeletargs.Problem) {
	if p.Strict || p.Warning {
		c.add(nil, p)
	} else {
		c.Add(p)
	}
}

// noteUnseenFiles says which of the files that the flags name were not shown.
func (c *checker) noteUnseenFiles() {
	if file := c.get(kubelet.Config); file.isFilled() && c.files.Main == nil {
		c.warn(file, kubeletargs.Unresolved, "", "the file was not shown, so what it holds was not judged")
	}
	dir := c.get(kubelet.ConfigDir)
	if dir.isFilled() && !c.files.HasDir {
		c.warn(dir, kubeletargs.Unresolved, "", "the folder was not shown, so what it holds was not judged")
	}
	if dir.isFilled() && c.minor == 29 {
		c.checkDropInVariable(dir)
	}
}

// checkDropInVariable mirrors NewKubeletCommand of 1.29, where --config-dir needs a variable with any value.
func (c *checker) checkDropInVariable(dir answer) {
	const variable = "KUBELET_CONFIG_DROPIN_DIR_ALPHA"
	const cause = "kubelet 1.29 exits unless its environment has " + variable
	switch {
	case c.files.Sets == nil:
		c.warn(dir, kubeletargs.Conflict, "", cause)
	case !c.files.Sets(variable):
		c.conflict(dir, "", cause+", which its unit does not set")
	}
}

// flag returns what the flags alone give a setting, or nil.
func (c *checker) flag(s kubelet.Setting) *setting.Given {
	if s.FlagName() == "" {
		return nil
	}
	return c.Flags.Get(s)
}

func (c *checker) set(g setting.Given) {
	if c.index[g.Setting] == 0 {
		c.given = append(c.given, g)
		c.index[g.Setting] = uint32(len(c.given))
	} else {
		c.given[c.index[g.Setting]-1] = g
	}
}

// givenBy returns what a field gives, and records what its flag's grammar finds wrong with that.
func (c *checker) givenBy(v *configfile.Value) setting.Given {
	g := setting.Given{Flag: setting.Flag{Setting: v.Setting, Grammar: v.Setting.Grammar()}}
	var problems kubeletargs.Problems
	if !v.Invalid && v.Kind != document.Null {
		g.Value, problems = readField(g.Grammar, v.Node)
	}
	for _, p := range problems {
		p.Strict = p.Strict || isBadCPU(g.Grammar, p) && reservesCPUs(c.Flags, c.config)
		c.add(&g, p)
	}
	// What is at fault has been reported, so other rules stay silent about it, as about a placeholder.
	if v.Open || v.Invalid || problems.Err() != nil {
		if !g.Grammar.InPieces() {
			g.Value = ""
		}
		g.Verbatim = withUnknownRest(g.Flag, g.Value)
	}
	return g
}

// withUnknownRest returns the arguments of a value that is the known items, if any, and then a hole.
func withUnknownRest(f setting.Flag, known string) []setting.Arg {
	value := hole.Of("...")
	if known != "" {
		value = hole.Join(",", hole.Literal(known), value)
	}
	return []setting.Arg{{Name: f.Name, Value: value}}
}

// readField returns a field's value as the canonical text of its flag. That is empty for
// a list that has no flag, whose rules read its node, and for headers, which no rule reads.
func readField(g *grammar.Grammar, n document.Node) (string, kubeletargs.Problems) {
	switch {
	case n.Kind == document.Scalar && g == &grammar.Text:
		return n.Text, kubeletargs.ProblemsOf(wrappedInQuotes(n.Text))
	case n.Kind == document.Scalar:
		text, err := g.Read(n.Text)
		return text, kubeletargs.ProblemsOf(err)
	case g.Items == nil || g == &grammar.Headers:
		return "", nil
	}
	var r report.Report
	items := make([]list.Item, 0, len(n.Children))
	for it, node := range setting.FieldItems(g, n) {
		problems := g.Items.Check(&it)
		for _, p := range problems {
			p.Source = node.Source
			// CheckTaintValidation lets a taint have no effect, though the API server then refuses the Node.
			p.Strict = g == &grammar.Taints && it.Effect == "" && len(problems) == 1
			r.Add(p)
		}
		if r.Full() {
			break
		}
		if problems == nil {
			items = append(items, it)
		}
	}
	text, err := g.Items.Collect(items)
	r.AddErr(err, kubeletargs.Source{})
	return text, r.Problems()
}

// wrappedInQuotes returns the error of text that was quoted once too often. Unlike a flag, a field carries any other text.
func wrappedInQuotes(text string) error {
	f := report.Wrapped("value", text, func(string) bool { return true })
	if f == nil {
		return nil
	}
	return report.Fail(kubeletargs.Problem{Code: f.Code, Strict: true, Cause: f.Cause, Fix: f.Fix})
}

// fileDefault returns the answer for a setting that has a field, and that nothing gives.
func (c *checker) fileDefault(s kubelet.Setting) answer {
	a := answer{setting: s, byField: true}
	a.text, _ = readField(s.Grammar(), c.config.Node(s))
	a.open = c.config.Incomplete || c.isFromMachine(s)
	v := c.config.Lookup(s)
	isInstallers := v != nil && c.files.MainIsInstallers()
	// An installer that embeds a file gives no flag that a rule between fields asks for.
	moreFlags := c.mayHaveMoreFlags(s) && s.Flag(c.release) != nil && (c.files.Main == nil || !c.files.Main.IsEmbedded())
	a.unseen = c.namesFile || moreFlags || c.files.IsPartial() && !isInstallers
	return a
}

// isFromMachine reports whether the installer works a field's value out on the node.
func (c *checker) isFromMachine(s kubelet.Setting) bool {
	main := c.files.Main
	return main != nil && main.Preset != nil && preset.Has(main.Preset.Fields, s, preset.Unknown)
}

// locate returns p, which is about g, at the flag or field that gave it.
func (c *checker) locate(g *setting.Given, p kubeletargs.Problem) kubeletargs.Problem {
	if c.isAboutFlag(g, p.Key) {
		return g.Locate(p)
	}
	v := c.config.Lookup(g.Setting)
	p.Flag, p.Field = "", g.Setting.FieldPath()
	p.Text, p.Offset = "", 0
	value := v.Text
	if p.Source == (kubeletargs.Source{}) {
		p.Source = v.Source
	}
	for it, node := range setting.FieldItems(g.Grammar, v.Node) {
		if it.Key == p.Key && node.Line > 0 && (p.Source == v.Source || p.Source == node.Source) {
			p.Source, value = node.Source, it.Value
			break
		}
	}
	if v.Kind == document.Map && g.Grammar.Items != nil {
		p.Fix = strings.TrimSuffix(p.Fix, string(g.Grammar.Items.Sep)+value) // of a renamed item, the key alone
	}
	p.Cause = strings.Replace(p.Cause, ", which no shell removed", "", 1)
	return g.GuardEntry(p, value)
}

// isAboutFlag reports whether a flag gave a setting, or that key of one whose flag adds to its field.
func (c *checker) isAboutFlag(g *setting.Given, key string) bool {
	if g.Name == "" || c.config == nil || g.Setting != kubelet.FeatureGates || key == "" {
		return g.Name != ""
	}
	_, inFlag := g.Grammar.Items.Lookup(c.flag(g.Setting).Value, key)
	return inFlag || c.config.Node(g.Setting).Find(key) < 0
}

// neededFiles are the settings that name a file or folder without which kubelet, or its pods, cannot start.
var neededFiles = [...]kubelet.Setting{
	kubelet.BootstrapKubeconfig, kubelet.ClientCAFile, kubelet.ImageCredentialProviderBinDir,
	kubelet.ImageCredentialProviderConfig, kubelet.Kubeconfig, kubelet.ResolvConf,
	kubelet.TLSCertFile, kubelet.TLSPrivateKeyFile,
}

// checkNeededFiles warns of what a node lacks. It may yet be written before kubelet starts.
func (c *checker) checkNeededFiles() {
	if c.files.Lacks == nil || !c.wantsWarnings() {
		return
	}
	has := func(s kubelet.Setting) bool { return c.get(s).isFilled() && !c.files.Lacks(c.get(s).text) }
	for _, s := range neededFiles {
		a := c.get(s)
		switch {
		case a.given == nil || a.text == "" || has(s):
		case s == kubelet.Kubeconfig && c.get(kubelet.BootstrapKubeconfig).isFilled(): // LoadClientCert writes it
		case s == kubelet.BootstrapKubeconfig && has(kubelet.Kubeconfig): // and reads this only to do so
		default:
			c.warn(a, kubeletargs.Unreadable, "", "the node has no "+report.Quote(a.text))
		}
	}
}
