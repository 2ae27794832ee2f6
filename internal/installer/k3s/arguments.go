package k3s

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file reads the entries of kubelet-arg.

// arguments returns the entries that go before k3s's own values, and those that go after, as
// k3s's GetArgs orders them. It marks the flags that keep k3s's value: the first entry for a name decides.
func (b *builder) arguments() (prepended, appended []kubeletargs.Word) {
	entries := b.entries()
	keepsOwn := map[string]bool{}
	for i, entry := range entries {
		marked, value, hasValue := installer.CutArgument(entry.Text)
		name := strings.TrimRight(marked, "+-")
		if b.text.Mask().Hides(marked) { // it may be any entry
			appended = append(appended, kubeletargs.Word{Text: "--" + entry.Text, Source: entry.Source})
			continue
		}
		if !hasValue {
			value = "true"
		}
		if !hasValue && i < len(entries)-1 {
			b.reportBareEntry(entry, name)
		}
		if b.isTakenByRKE2(entry, name) {
			continue
		}
		word := installer.Argument(name, value, entry.Source)
		prepends := strings.HasSuffix(marked, "-")
		if prepends {
			prepended = append(prepended, word)
		} else {
			appended = append(appended, word)
		}
		if _, seen := keepsOwn[name]; !seen {
			keepsOwn[name] = marked != name
			if marked == name {
				b.checkDiscards(entry, name)
			}
		}
		b.markEntry(name, prepends, keepsOwn[name])
	}
	slices.Reverse(prepended)
	return prepended, appended
}

// entries returns those of kubelet-arg. Of two flags, k3s's extractConfigArgs takes the value from the next entry.
func (o *options) entries() []kubeletargs.Word {
	var entries []kubeletargs.Word
	for _, item := range o.items(Args) {
		last := len(entries) - 1
		if last >= 0 && slices.Contains([]string{"config", "config-dir"}, strings.TrimPrefix(entries[last].Text, "--")) {
			entries[last].Text += "=" + item.Text
			continue
		}
		entries = append(entries, item)
	}
	return entries
}

// klogFlags are those that RKE2's logging.ExtractFromArgs takes for itself.
var klogFlags = [...]string{
	"add-dir-header", "alsologtostderr", "log-backtrace-at", "log-dir", "log-file", "log-file-max-size",
	"logtostderr", "one-output", "skip-headers", "skip-log-headers", "stderrthreshold",
}

// isTakenByRKE2 reports whether an entry is left out, and warns if that depends on the product.
func (b *builder) isTakenByRKE2(entry kubeletargs.Word, name string) bool {
	if b.product == K3s || !slices.Contains(klogFlags[:], strings.ReplaceAll(name, "_", "-")) {
		return false
	}
	if b.product == either {
		p := report.NotJudged(entry.Source, "RKE2 takes this flag for itself, so it is left out; under k3s, kubelet refuses it")
		p.Flag = name
		b.problems.Add(p)
	}
	return true
}

// markEntry records how an entry stands to k3s's own value and to earlier files.
func (b *builder) markEntry(name string, prepends, keepsOwn bool) {
	switch hasOwnKey := name == installer.LabelsFlag || name == installer.TaintsFlag; {
	case !hasOwnKey && b.extends(Args):
		b.Mark(name, setting.Extending)
	case name == installer.LabelsFlag && b.listOf(Labels) != nil && !b.discarded[Labels]:
		return // k3s's own value is in this file, and so in the set
	}
	switch {
	case keepsOwn && prepends:
		b.Mark(name, setting.Prepended)
	case keepsOwn:
		b.Mark(name, setting.Appended)
	}
}

// reportBareEntry reports an entry with no "=" that another follows. K3s's
// extractConfigArgs takes the next entry for its value, and passes on only the first.
func (b *builder) reportBareEntry(entry kubeletargs.Word, name string) {
	p := installer.Dropped(entry.Source, `from 1.32 k3s discards the entry after one that has no "="`)
	if installer.IsKubeletFlag(name) {
		p.Flag = name
		if !setting.Lookup(name).NeedsValue() {
			p.Fix = name + "=true"
		}
	}
	b.addNewer(p)
}

// checkDiscards reports an entry that replaces what node-label or node-taint gives.
func (b *builder) checkDiscards(entry kubeletargs.Word, name string) {
	var key string
	switch name {
	case installer.LabelsFlag:
		key = Labels
	case installer.TaintsFlag:
		key = Taints
	}
	if len(b.items(key)) > 0 {
		b.discarded[key] = true
		p := installer.Ignored(entry.Source, "under "+Args+" this flag makes k3s discard "+key+"; move its items there")
		p.Flag = name
		b.clashes.Add(p)
	}
}
