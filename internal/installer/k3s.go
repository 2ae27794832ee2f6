package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// ReadK3s reads one config file of k3s or RKE2.
func ReadK3s(text string) Reading {
	file, err := document.ParseOneYAML(text)
	if err != nil {
		return failed(err)
	}
	return ReadK3sFiles(nil, file)
}

// ReadK3sFiles reads a config.yaml and the files of its config.yaml.d, in order. As
// in k3s's readConfigFile, a key replaces its earlier value unless it ends in "+".
// The mask, which may be nil, is the one that hid their placeholders.
func ReadK3sFiles(mask *hole.Mask, files ...document.Node) Reading {
	k := k3sReader{mask: mask, lists: map[string]*k3sList{}, own: map[string][]kubeletargs.Word{}}
	for _, file := range files {
		k.readFile(file)
	}
	reading := Reading{Preset: K3sPreset}
	if list := k.lists[K3sLabels]; list != nil && list.extends {
		reading.mark(labelsFlag, setting.Extending)
	}
	if list := k.lists[K3sTaints]; list != nil && list.extends {
		reading.mark(taintsFlag, setting.Extending)
	}
	for _, own := range k3sOwnFlags {
		reading.Preset.Derived = append(reading.Preset.Derived, k.own[own.key]...)
	}
	reading.Preset.Derived = append(reading.Preset.Derived, k.own[cloudProviderKey]...)

	prepended, appended := k.arguments(&reading)
	reading.Words = slices.Concat(prepended, k.labels(), k.taints(), appended)
	reading.Problems = k.Problems()
	return reading
}

const cloudProviderKey = "cloud-provider-name"

type k3sReader struct {
	report.Report
	mask  *hole.Mask
	lists map[string]*k3sList
	own   map[string][]kubeletargs.Word
}

// A k3sList is the value of one key, after all the files.
type k3sList struct {
	items   []kubeletargs.Word
	at      kubeletargs.Source
	extends bool // each file gave it as key+
}

func (k *k3sReader) readFile(file document.Node) {
	if !file.Is(&k.Report, document.Map, document.Null) {
		return
	}
	errors := k.Errors()
	hasKnownKey := false
	for field := range file.Fields(&k.Report) {
		switch {
		case IsK3sKubeletKey(field.Key):
			k.readList(field)
		case IsK3sKey(field.Key):
			k.readOwn(field)
		default:
			checkUnknownK3sKey(field, &k.Report)
			continue
		}
		hasKnownKey = true
	}
	if len(file.Children) > 0 && !hasKnownKey && k.Errors() == errors {
		k.Add(kubeletargs.Problem{
			Code:   kubeletargs.InvalidKey,
			Source: file.Source,
			Cause:  "this is no config file of k3s or RKE2: it has none of their keys",
		})
	}
}

func (k *k3sReader) readList(field document.Node) {
	key, appends := strings.CutSuffix(field.Key, "+")
	list := k.lists[key]
	if list != nil && !appends && len(list.items) > 0 {
		p := dropped(list.at, "a later "+key+" replaces this value; to add to it, write "+key+"+ there")
		p.Code, p.Warning = kubeletargs.Unused, true
		k.Add(p)
	}
	if field.Kind == document.Null || field.Kind == document.Scalar && field.Text == "" {
		if !appends {
			delete(k.lists, key)
		}
		return
	}
	if list == nil || !appends {
		list = &k3sList{at: field.Source, extends: appends}
		k.lists[key] = list
	}
	for _, item := range k.items(field) {
		item.Text = strings.TrimSpace(item.Text) // as convert.ToString does
		if item.Text == "" {
			k.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: item.Source, Cause: "the item is blank"})
			continue
		}
		list.items = append(list.items, item)
	}
}

// items returns the items of a list, or a single value as one item.
func (k *k3sReader) items(field document.Node) []kubeletargs.Word {
	if field.Kind == document.Scalar {
		return []kubeletargs.Word{{Text: field.Text, Source: field.Source}}
	}
	return stringsIn(field, &k.Report)
}

func (k *k3sReader) readOwn(field document.Node) {
	if field.Key == cloudProviderKey {
		k.own[field.Key] = rke2CloudProvider(field, &k.Report)
	}
	for _, own := range k3sOwnFlags {
		if field.Key != own.key {
			continue
		}
		if field.Kind == document.List {
			field.Kind, field.Text = document.Scalar, joinTexts(k.items(field))
		}
		k.own[own.key] = ownArgument(own.flag, field)
	}
}

// labels returns an argument for each item of node-label, so that each keeps its
// line. K3s joins them into one, which means the same.
func (k *k3sReader) labels() []kubeletargs.Word {
	list := k.lists[K3sLabels]
	if list == nil {
		return nil
	}
	if len(list.items) == 0 {
		return []kubeletargs.Word{argument(labelsFlag, "", list.at)}
	}
	var words []kubeletargs.Word
	inFile := map[[2]string]string{}
	for _, item := range list.items {
		key, value, _ := strings.Cut(item.Text, "=")
		if earlier, ok := inFile[[2]string{item.File, key}]; ok && earlier != value {
			cause := "an earlier item gives this label another value"
			k.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: item.Source, Flag: labelsFlag, Cause: cause})
		}
		inFile[[2]string{item.File, key}] = value
		words = append(words, argument(labelsFlag, item.Text, item.Source))
	}
	return words
}

// taints returns the argument for node-taint. Each item is first judged alone, as
// k3s has taints.ParseTaints do from 1.32 on.
func (k *k3sReader) taints() []kubeletargs.Word {
	list := k.lists[K3sTaints]
	if list == nil {
		return nil
	}
	var valid []kubeletargs.Word
	for i := 0; i < len(list.items) && !k.Full(); i++ {
		item := list.items[i]
		err := Reading{Words: []kubeletargs.Word{argument(taintsFlag, item.Text, item.Source)}}.Flags(k.mask).Err()
		switch {
		case err != nil:
			k.AddErr(err, kubeletargs.Source{})
		case strings.Contains(item.Text, ","):
			cause := "newer releases of k3s do not split an item at commas, and exit; give each taint an item of its own"
			k.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: item.Source, Flag: taintsFlag, Cause: cause})
		default:
			valid = append(valid, item)
		}
	}
	return []kubeletargs.Word{argument(taintsFlag, joinTexts(valid), list.at)}
}

// arguments returns the entries of kubelet-arg that go before k3s's own values, and
// those that go after, as k3s's GetArgs orders them. It notes in the reading which
// flags keep k3s's value: the first entry for a name decides.
func (k *k3sReader) arguments(reading *Reading) (prepended, appended []kubeletargs.Word) {
	list := k.lists[K3sArgs]
	if list == nil {
		return nil, nil
	}
	keepsOwn := map[string]bool{}
	for i, entry := range list.items {
		marked, value, hasValue := cutArgument(entry.Text)
		name := strings.TrimRight(marked, "+-")
		if slices.Contains(klogFlags[:], strings.ReplaceAll(name, "_", "-")) {
			p := NotJudged(entry.Source, "RKE2 takes this flag for itself, so it is left out; under k3s, kubelet refuses it")
			p.Flag = name
			k.Add(p)
			continue
		}
		if k.mask.Hides(marked) { // it may be any entry
			appended = append(appended, kubeletargs.Word{Text: "--" + entry.Text, Source: entry.Source})
			continue
		}
		if !hasValue {
			value = "true"
			k.checkBareEntry(entry, name, i == len(list.items)-1)
		}
		word := argument(name, value, entry.Source)
		prepends := strings.HasSuffix(marked, "-")
		if prepends {
			prepended = append(prepended, word)
		} else {
			appended = append(appended, word)
		}
		if _, seen := keepsOwn[name]; !seen {
			keepsOwn[name] = marked != name
			if marked == name {
				k.checkDiscards(entry, name)
			}
		}
		k.markEntry(reading, name, prepends, keepsOwn[name])
	}
	slices.Reverse(prepended)
	return prepended, appended
}

// markEntry records how an entry of kubelet-arg stands to k3s's own value and to earlier files.
func (k *k3sReader) markEntry(reading *Reading, name string, prepends, keepsOwn bool) {
	switch hasOwnKey := name == labelsFlag || name == taintsFlag; {
	case !hasOwnKey && k.lists[K3sArgs].extends:
		reading.mark(name, setting.Extending)
	case name == labelsFlag && k.lists[K3sLabels] != nil:
		return // k3s's own value is in this file, and so in the set
	}
	switch {
	case keepsOwn && prepends:
		reading.mark(name, setting.Prepended)
	case keepsOwn:
		reading.mark(name, setting.Appended)
	}
}

// checkBareEntry reports an entry with no "=" that another follows. K3s's
// extractConfigArgs takes the next entry for its value, and passes on only the first.
func (k *k3sReader) checkBareEntry(entry kubeletargs.Word, name string, isLast bool) {
	if isLast {
		return
	}
	p := dropped(entry.Source, `newer releases of k3s discard the entry after one that has no "="`)
	if isKubeletFlag(name) {
		p.Flag = name
		if _, err := flags.Parse([]string{"--" + name}); err == nil {
			p.Fix = name + "=true"
		}
	}
	k.Add(p)
}

// checkDiscards reports an entry that replaces what node-label or node-taint gives.
func (k *k3sReader) checkDiscards(entry kubeletargs.Word, name string) {
	var key string
	switch name {
	case labelsFlag:
		key = K3sLabels
	case taintsFlag:
		key = K3sTaints
	}
	if list := k.lists[key]; list != nil && len(list.items) > 0 {
		p := dropped(entry.Source, "under "+K3sArgs+" this flag makes k3s discard "+key+"; move its items there")
		p.Flag = name
		k.Add(p)
	}
}

// joinTexts returns the words as one comma-separated list.
func joinTexts(words []kubeletargs.Word) string { return strings.Join(textsOf(words), ",") }
