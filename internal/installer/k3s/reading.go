package k3s

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A builder makes kubelet's arguments of the options, as k3s's startKubelet does.
type builder struct {
	*options
	installer.Reading
}

// reading returns what the options give kubelet. If isAll is set, the user gives k3s nothing else.
func (o *options) reading(isAll bool) installer.Reading {
	b := builder{options: o}
	b.Preset = o.preset()
	b.Preset.Complete = isAll && !o.extends(Args) && !o.isOn("rootless")
	if o.extends(Labels) {
		b.Mark(installer.LabelsFlag, setting.Extending)
	}
	if o.extends(Taints) {
		b.Mark(installer.TaintsFlag, setting.Extending)
	}
	prepended, appended := b.arguments()
	b.Words = slices.Concat(prepended, b.labels(), b.taints(), appended)
	b.checkBlanks()
	b.derive()
	b.Problems = slices.Concat(o.problems.Problems(), b.Problems)
	b.Clashes = slices.Concat(o.clashes.Problems(), b.Clashes)
	return b.Reading
}

// listOf returns the value of node-label or node-taint, or nil if it gives kubelet no flag.
func (b *builder) listOf(key string) *value {
	v := b.values[key]
	if v == nil || v.blank != nil && v.items == nil {
		return nil
	}
	return v
}

// labels returns an argument for each item of node-label, so that each keeps its
// line. K3s joins them into one, which means the same.
func (b *builder) labels() []kubeletargs.Word {
	list := b.listOf(Labels)
	if list == nil || b.discarded[Labels] {
		return nil
	}
	if len(list.items) == 0 {
		return []kubeletargs.Word{installer.Argument(installer.LabelsFlag, "", list.at)}
	}
	var words []kubeletargs.Word
	inFile := map[[2]string]string{}
	for _, item := range list.items {
		key, value, _ := strings.Cut(item.Text, "=")
		if earlier, ok := inFile[[2]string{item.File, key}]; ok && earlier != value {
			b.clashes.Add(kubeletargs.Problem{
				Code: kubeletargs.Duplicate, Source: item.Source, Flag: installer.LabelsFlag,
				Cause: "an earlier item gives this label another value",
			})
		}
		inFile[[2]string{item.File, key}] = value
		words = append(words, installer.Argument(installer.LabelsFlag, item.Text, item.Source))
	}
	return words
}

// taints returns the argument for node-taint. Each item is first judged alone, as newer k3s has taints.ParseTaints do.
func (b *builder) taints() []kubeletargs.Word {
	list := b.listOf(Taints)
	if list == nil {
		return nil
	}
	var valid []kubeletargs.Word
	for i := 0; i < len(list.items) && !b.problems.Full(); i++ {
		item := list.items[i]
		alone := installer.Reading{Words: []kubeletargs.Word{installer.Argument(installer.TaintsFlag, item.Text, item.Source)}}
		if err := alone.Flags(b.text.Mask()).Err(); err != nil {
			b.problems.AddErr(err, kubeletargs.Source{})
			continue
		}
		if strings.Contains(item.Text, ",") {
			b.addNewer(kubeletargs.Problem{
				Code: kubeletargs.Syntax, Source: item.Source, Flag: installer.TaintsFlag,
				Cause: "from 1.32 k3s does not split an item at commas, and exits; give each taint an item of its own",
			})
		}
		valid = append(valid, item)
	}
	words := []kubeletargs.Word{installer.Argument(installer.TaintsFlag, installer.JoinTexts(valid), list.at)}
	if b.discarded[Taints] { // newer k3s has parsed them by then
		for _, p := range (installer.Reading{Words: words}).Flags(b.text.Mask()).Problems() {
			b.addNewer(p)
		}
		return nil
	}
	return words
}

// addNewer records a problem that came with k3s's drop-in.
func (b *builder) addNewer(p kubeletargs.Problem) {
	if len(b.Dated) <= report.MaxProblems {
		b.Dated = append(b.Dated, installer.Dated{Problem: p, Since: dropInsSince})
	}
}

// checkBlanks reports the keys whose empty item stops kubelet or k3s.
func (b *builder) checkBlanks() {
	const advice = "; write [] or remove the key"
	if at, ok := b.blankOf(Args); ok {
		cause := `the key has no items, so k3s gives kubelet "--=true", at which it exits` + advice
		b.problems.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: at, Cause: cause})
	}
	if at, ok := b.blankOf(Taints); ok {
		cause := "the key has no items, so from 1.32 k3s takes it for an empty taint, and exits" + advice
		b.addNewer(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: at, Cause: cause})
	}
}

// blankOf returns the place of a key of which k3s surely makes an empty item. A template may yet
// write items under it, and a null adds nothing to files that were not read.
func (b *builder) blankOf(key string) (kubeletargs.Source, bool) {
	v := b.values[key]
	if v == nil || v.blank == nil || v.isNull && v.extends || b.isTemplate {
		return kubeletargs.Source{}, false
	}
	return *v.blank, true
}

// derive adds the flags that k3s makes of its other options.
func (b *builder) derive() {
	for _, key := range slices.Sorted(maps.Keys(derivedFlags)) {
		word := b.last(key)
		switch {
		case word.Text == "", b.discarded[key]:
			continue
		case key == "node-ip", key == ClusterDNS: // which are lists
			word = kubeletargs.Word{Text: installer.JoinTexts(b.items(key)), Source: b.values[key].at}
		case key == NodeName && b.isOn("with-node-id"): // which adds a random ending
			continue
		case key == ProtectKernel && !b.isOn(key):
			continue
		case key == ProtectKernel:
			word.Text = "true"
		case key == Profile && strings.HasPrefix(word.Text, "cis"): // RKE2's setCISFlags
			word.Text = "true"
		case key == Profile, key == CloudProvider && !b.isCloudProviderPassed(word):
			continue
		}
		scalar := document.Node{Kind: document.Scalar, Text: word.Text, Source: word.Source}
		b.Add(installer.Derived(derivedFlags[key])(installer.Object{Text: b.text}, scalar))
	}
}

// isCloudProviderPassed reports whether RKE2 gives kubelet the value of cloud-provider-name as it stands.
func (b *builder) isCloudProviderPassed(name kubeletargs.Word) bool {
	if b.product == K3s { // which has no such key
		return false
	}
	switch name.Text {
	case "rancher-vsphere", "harvester", "ovirt": // validateCloudProvider turns these into "external"
		return false
	case "aws":
		b.problems.Add(report.NotJudged(name.Source,
			"older releases of RKE2 make --cloud-provider=aws of this key, which kubelet refuses; "+
				"newer ones only take the node's name from the cloud"))
		return false
	}
	return true
}
