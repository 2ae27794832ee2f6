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

// ReadConfig reads one config file.
func ReadConfig(o installer.Object, file document.Node) installer.Reading {
	return readConfigs(o, file)
}

// readConfigs reads a config.yaml and the files of its config.yaml.d, in order. As
// in k3s's readConfigFile, a key replaces its earlier value unless it ends in "+".
func readConfigs(o installer.Object, files ...document.Node) installer.Reading {
	k := reader{object: o, lists: map[string]*value{}, derived: map[string]installer.Reading{}}
	for _, file := range files {
		k.readFile(file)
	}

	reading := installer.Reading{Preset: Preset}
	if list := k.lists[Labels]; list != nil && list.extends {
		reading.Mark(installer.LabelsFlag, setting.Extending)
	}
	if list := k.lists[Taints]; list != nil && list.extends {
		reading.Mark(installer.TaintsFlag, setting.Extending)
	}
	prepended, appended := k.arguments(&reading)
	reading.Words = slices.Concat(prepended, k.labels(), k.taints(), appended)
	reading.Problems, reading.Clashes = k.Problems(), k.clashes.Problems()
	for _, key := range slices.Sorted(maps.Keys(k.derived)) {
		reading.Add(k.derived[key])
	}
	return reading
}

type reader struct {
	report.Report
	clashes report.Report
	object  installer.Object
	lists   map[string]*value
	derived map[string]installer.Reading
}

// A value is that of one key, after all the files.
type value struct {
	items   []kubeletargs.Word
	at      kubeletargs.Source
	extends bool // each file gave it as key+
}

func (k *reader) readFile(file document.Node) {
	if !file.Is(&k.Report, document.Map, document.Null) {
		return
	}
	for field := range file.Fields(&k.Report) {
		flag, isDerived := derivedFlags[field.Key]
		switch {
		case isKubeletKey(field.Key):
			k.readList(field)
		case field.Key == CloudProvider:
			k.derived[field.Key] = rke2CloudProvider(k.object, field)
		case isDerived:
			k.derived[field.Key] = installer.Derived(flag)(k.object, field)
		case !isKey(field.Key):
			checkUnknownKey(field, &k.Report)
		}
	}
}

func (k *reader) readList(field document.Node) {
	key, appends := strings.CutSuffix(field.Key, "+")
	list := k.lists[key]
	if list != nil && !appends && len(list.items) > 0 {
		p := installer.Dropped(list.at, "a later "+key+" replaces this value; to add to it, write "+key+"+ there")
		p.Code, p.Warning = kubeletargs.Unused, true
		k.clashes.Add(p)
	}
	if field.Kind == document.Null || field.Kind == document.Scalar && field.Text == "" {
		if !appends {
			delete(k.lists, key)
		}
		return
	}
	if list == nil || !appends {
		list = &value{at: field.Source, extends: appends}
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
func (k *reader) items(field document.Node) []kubeletargs.Word {
	if field.Kind == document.Scalar {
		return []kubeletargs.Word{{Text: field.Text, Source: field.Source}}
	}
	return installer.StringsIn(field, &k.Report)
}

// labels returns an argument for each item of node-label, so that each keeps its
// line. K3s joins them into one, which means the same.
func (k *reader) labels() []kubeletargs.Word {
	list := k.lists[Labels]
	if list == nil {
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
			cause := "an earlier item gives this label another value"
			k.clashes.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: item.Source, Flag: installer.LabelsFlag, Cause: cause})
		}
		inFile[[2]string{item.File, key}] = value
		words = append(words, installer.Argument(installer.LabelsFlag, item.Text, item.Source))
	}
	return words
}

// taints returns the argument for node-taint. Each item is first judged alone, as
// k3s has taints.ParseTaints do from 1.32 on.
func (k *reader) taints() []kubeletargs.Word {
	list := k.lists[Taints]
	if list == nil {
		return nil
	}
	var valid []kubeletargs.Word
	for i := 0; i < len(list.items) && !k.Full(); i++ {
		item := list.items[i]
		err := installer.Reading{Words: []kubeletargs.Word{installer.Argument(installer.TaintsFlag, item.Text, item.Source)}}.Flags(k.object.Text.Mask()).Err()
		switch {
		case err != nil:
			k.AddErr(err, kubeletargs.Source{})
		case strings.Contains(item.Text, ","):
			cause := "newer releases of k3s do not split an item at commas, and exit; give each taint an item of its own"
			k.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: item.Source, Flag: installer.TaintsFlag, Cause: cause})
		default:
			valid = append(valid, item)
		}
	}
	return []kubeletargs.Word{installer.Argument(installer.TaintsFlag, installer.JoinTexts(valid), list.at)}
}

// arguments returns the entries of kubelet-arg that go before k3s's own values, and
// those that go after, as k3s's GetArgs orders them. It notes in the reading which
// flags keep k3s's value: the first entry for a name decides.
func (k *reader) arguments(reading *installer.Reading) (prepended, appended []kubeletargs.Word) {
	list := k.lists[Args]
	if list == nil {
		return nil, nil
	}
	keepsOwn := map[string]bool{}
	for i, entry := range list.items {
		marked, value, hasValue := installer.CutArgument(entry.Text)
		name := strings.TrimRight(marked, "+-")
		if slices.Contains(klogFlags[:], strings.ReplaceAll(name, "_", "-")) {
			p := report.NotJudged(entry.Source, "RKE2 takes this flag for itself, so it is left out; under k3s, kubelet refuses it")
			p.Flag = name
			k.Add(p)
			continue
		}
		if k.object.Text.Mask().Hides(marked) { // it may be any entry
			appended = append(appended, kubeletargs.Word{Text: "--" + entry.Text, Source: entry.Source})
			continue
		}
		if !hasValue {
			value = "true"
			k.checkBareEntry(entry, name, i == len(list.items)-1)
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
				k.checkDiscards(entry, name)
			}
		}
		k.markEntry(reading, name, prepends, keepsOwn[name])
	}
	slices.Reverse(prepended)
	return prepended, appended
}

// markEntry records how an entry of kubelet-arg stands to k3s's own value and to earlier files.
func (k *reader) markEntry(reading *installer.Reading, name string, prepends, keepsOwn bool) {
	switch hasOwnKey := name == installer.LabelsFlag || name == installer.TaintsFlag; {
	case !hasOwnKey && k.lists[Args].extends:
		reading.Mark(name, setting.Extending)
	case name == installer.LabelsFlag && k.lists[Labels] != nil:
		return // k3s's own value is in this file, and so in the set
	}
	switch {
	case keepsOwn && prepends:
		reading.Mark(name, setting.Prepended)
	case keepsOwn:
		reading.Mark(name, setting.Appended)
	}
}

// checkBareEntry reports an entry with no "=" that another follows. K3s's
// extractConfigArgs takes the next entry for its value, and passes on only the first.
func (k *reader) checkBareEntry(entry kubeletargs.Word, name string, isLast bool) {
	if isLast {
		return
	}
	p := installer.Dropped(entry.Source, `newer releases of k3s discard the entry after one that has no "="`)
	if installer.IsKubeletFlag(name) {
		p.Flag = name
		if !setting.Lookup(name).NeedsValue() {
			p.Fix = name + "=true"
		}
	}
	k.Add(p)
}

// checkDiscards reports an entry that replaces what node-label or node-taint gives.
func (k *reader) checkDiscards(entry kubeletargs.Word, name string) {
	var key string
	switch name {
	case installer.LabelsFlag:
		key = Labels
	case installer.TaintsFlag:
		key = Taints
	}
	if list := k.lists[key]; list != nil && len(list.items) > 0 {
		delete(k.lists, key)
		p := installer.Ignored(entry.Source, "under "+Args+" this flag makes k3s discard "+key+"; move its items there")
		p.Flag = name
		k.clashes.Add(p)
	}
}
