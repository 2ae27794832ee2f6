package flags

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// buildSpec returns the set that a spec's tree describes. err is that of reading the tree.
func buildSpec(root document.Node, file kubeletargs.Source, err error) (Set, error) {
	var b builder
	root.Source = report.Within(file, root.Source)
	if b.AddErr(err, file); err != nil || !root.Is(&b.Report, document.Map, document.Null) {
		return b.finish()
	}
	for n := range root.Fields(&b.Report, "labels", "taints", "sysctls", "flags") {
		switch n.Key {
		case "labels":
			b.addNode(lookup(labelsFlag), n)
		case "taints":
			b.addNode(lookup(taintsFlag), n)
		case "sysctls":
			b.addNode(lookup(sysctlsFlag), n)
		default:
			b.addFlags(n)
		}
	}
	return b.finish()
}

func (b *builder) addFlags(flags document.Node) {
	if !flags.Is(&b.Report, document.Map, document.Null) {
		return
	}
	for n := range flags.Items(&b.Report) {
		f, ok := b.named(strings.TrimLeft(n.Key, "-"), n.Source)
		switch {
		case !ok:
		case n.Kind == document.Null && n.Text == "" && !n.FromJSON:
			b.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: n.Source, Flag: f.name, Text: n.Key + ":", Offset: len(n.Key) + 1,
				Cause: `the flag has no value; write "" for an empty one, or null to leave it unset`})
		default:
			b.addNode(f, n)
		}
	}
}

// addNode adds a flag whose value is one string, a list of items, or a map.
func (b *builder) addNode(f flag, n document.Node) {
	if n.Kind == document.Null || !b.once(f, n.Source) {
		return
	}
	_, repeats := f.grammar.(opaque)
	switch {
	case f.grammar.items() == nil && !repeats && !n.Is(&b.Report, document.Scalar):
	case n.Kind == document.Scalar:
		if text, ok := b.scalar(f, n); ok {
			b.add(f, originAt(spellEffects(f, text), n.Source))
		}
	case f.name == taintsFlag && n.Kind == document.List:
		b.addTaints(f, n)
	case n.Kind == document.List || len(n.Children) == 0:
		var words []kubeletargs.Word
		for item := range n.Items(&b.Report) {
			if text, ok := b.scalar(f, item); ok {
				words = append(words, kubeletargs.Word{Text: text, Source: item.Source})
			}
		}
		b.addItems(f, words, n.Source)
	case f.keys() != nil && f.keys().Sep != 0 || n.Is(&b.Report, document.Scalar, document.List):
		var items itemList
		for item := range n.Items(&b.Report) {
			text, ok := b.scalar(f, item)
			it := list.Item{Key: item.Key, Value: text}
			if f.name == taintsFlag {
				it = list.KeyedTaint(item.Key, text)
				it.Effect = list.FoldEffect(it.Effect)
			}
			if ok {
				items.add(it, item.Source)
			}
		}
		items.store(b, f, n.Source)
	}
}

// scalar returns the text of a node that must be a scalar.
func (b *builder) scalar(f flag, n document.Node) (string, bool) {
	if isText := f.name == labelsFlag || f.name == taintsFlag; isText && n.FromJSON && (n.Bare || n.Kind == document.Null) {
		b.Add(n.NotString())
		return "", false
	}
	return n.Text, n.Is(&b.Report, document.Scalar)
}

// spellEffects gives the taints in text Kubernetes' spelling of their effects.
func spellEffects(f flag, text string) string {
	if f.name != taintsFlag {
		return text
	}
	items := strings.Split(text, ",")
	for i, item := range items {
		if effect := strings.LastIndexByte(item, ':') + 1; effect > 0 {
			items[i] = item[:effect] + list.FoldEffect(item[effect:])
		}
	}
	return strings.Join(items, ",")
}

// addTaints adds a list of taints, each a string or a {key, value, effect}.
func (b *builder) addTaints(f flag, taints document.Node) {
	var items itemList
	for n := range taints.Items(&b.Report) {
		if n.Kind != document.Map {
			if text, ok := b.scalar(f, n); ok {
				items.read(b, f, originAt(spellEffects(f, text), n.Source))
			}
			continue
		}
		parts, ok := map[string]string{}, true
		for part := range n.Fields(&b.Report, "key", "value", "effect") {
			text, fine := "", true
			if part.Kind != document.Null {
				text, fine = b.scalar(f, part)
			}
			parts[part.Key], ok = text, ok && fine
		}
		if ok && len(parts) == len(n.Children) {
			items.add(list.Item{Key: parts["key"], Value: parts["value"], Effect: list.FoldEffect(parts["effect"])}, n.Source)
		}
	}
	items.store(b, f, taints.Source)
}
