package check

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file holds what is said of the config files themselves, and finds a problem's place in them.

// checkFiles records the problems of reading the files and their values, and what the flags hide in them.
func (c *checker) checkFiles() {
	for _, p := range c.table.Problems {
		if p.Code == kubeletargs.UnknownField && c.minor != c.release {
			p.Warning = true
		}
		if !slices.Contains(c.Flags.Problems(), p) && !c.dependsOnBranch(p) {
			c.addFileProblem(p)
		}
	}
	for i := 0; i < len(c.table.Config.Values) && !c.Full(); i++ {
		v := &c.table.Config.Values[i]
		if v.Default {
			continue
		}
		c.checkOverride(v)
		for _, p := range c.table.Faults(v.Setting) {
			field := answer{setting: v.Setting, given: c.get(v.Setting).given, byField: true}
			p.Strict = p.Strict || isBadCPU(v.Setting.Grammar(), p) && reservesCPUs(&c.table)
			c.record(field, p)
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
	if file := c.get(kubelet.Config); file.isFilled() && c.table.LacksMain() {
		c.warn(file, kubeletargs.Unresolved, "", "the file was not shown, so what it holds was not judged")
	}
	dir := c.get(kubelet.ConfigDir)
	if dir.isFilled() && c.table.LacksDir() {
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
	case c.table.Files.Sets == nil:
		c.warn(dir, kubeletargs.Conflict, "", cause)
	case !c.table.Files.Sets(variable):
		c.conflict(dir, "", cause+", which its unit does not set")
	}
}

// locate returns p at the flag or field that gave its subject.
func (c *checker) locate(subject answer, p kubeletargs.Problem) kubeletargs.Problem {
	g := subject.given
	if !subject.byField && !c.isKeptFromField(subject.setting, p.Key) {
		return g.Locate(p)
	}
	v := c.table.Config.Lookup(g.Setting)
	p.Flag, p.Field = "", g.Setting.FieldPath()
	p.Text, p.Offset = "", 0
	value := v.Text
	if p.Source == (kubeletargs.Source{}) {
		p.Source = v.Source
	}
	items := v.Node
	if v.OpenEntries != nil {
		items.Children = slices.Concat(v.Children, v.OpenEntries)
	}
	for it, node := range setting.FieldItems(g.Grammar, items) {
		if it.Key == p.Key && node.Line > 0 && (p.Source == v.Source || p.Source == node.Source) {
			p.Source, value = node.Source, it.Value
			break
		}
	}
	if v.Kind == document.Map && g.Grammar.Items != nil {
		p.Fix = strings.TrimSuffix(p.Fix, string(g.Grammar.Items.Sep)+value) // of a renamed item, the key alone
	}
	return g.GuardEntry(p, value)
}

// isKeptFromField reports whether a key of a map comes from the field that its flag adds to.
func (c *checker) isKeptFromField(s kubelet.Setting, key string) bool {
	v := c.table.Config.Lookup(s)
	if v == nil || v.Default || key == "" || !resolve.AddsToField(s) {
		return false
	}
	isOpen := document.Object(v.OpenEntries...).Find(key) >= 0 && !hasKey(c.table.Flag(s), key)
	return isOpen || c.table.Kept(s).Find(key) >= 0
}

// neededFiles are the settings that name a file or folder without which kubelet, or its pods, cannot start.
var neededFiles = [...]kubelet.Setting{
	kubelet.BootstrapKubeconfig, kubelet.ClientCAFile, kubelet.ImageCredentialProviderBinDir,
	kubelet.ImageCredentialProviderConfig, kubelet.Kubeconfig, kubelet.ResolvConf,
	kubelet.TLSCertFile, kubelet.TLSPrivateKeyFile,
}

// checkNeededFiles warns of what a node lacks. It may yet be written before kubelet starts.
func (c *checker) checkNeededFiles() {
	if c.table.Files.Lacks == nil || !c.wantsWarnings() {
		return
	}
	has := func(s kubelet.Setting) bool { return c.get(s).isFilled() && !c.table.Files.Lacks(c.get(s).text) }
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
