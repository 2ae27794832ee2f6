package setting

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// AddSpecFile reads a spec in YAML or JSON. Problems name the file, which may be "".
func (b *Builder) AddSpecFile(file string, data []byte) {
	at := kubeletargs.Source{File: file}
	root, err := document.ParseOneYAML(string(data))
	if err != nil {
		b.AddErr(err, at)
		return
	}
	root = KeepText(root)
	root.Source = report.Within(at, root.Source)
	b.AddSpec(root)
}

// KeepText makes a string of each scalar of a spec that was YAML.
func KeepText(root document.Node) document.Node { return keepText(root, 0) }

// Null means unset for a key of the spec, a flag, and a taint's value or time. In a
// map of data it is text like any other.
func keepText(n document.Node, depth int) document.Node {
	if n.FromJSON {
		return n
	}
	n.Bare = false
	if n.Kind == document.Null && depth > 1 {
		n.Kind = document.Scalar
	}
	holdsFlags := depth == 1 && n.Key == "flags"
	isListItem := n.Key == ""
	for i, child := range n.Children {
		mayBeNull := holdsFlags || n.Kind == document.List || isListItem && (child.Key == "value" || child.Key == "timeAdded")
		if !mayBeNull || child.Kind != document.Null {
			n.Children[i] = keepText(child, depth+1)
		}
	}
	return n
}

// AddSpec adds the flags that a spec's tree describes.
func (b *Builder) AddSpec(root document.Node) {
	if !root.Is(&b.Report, document.Map, document.Null) {
		return
	}
	for n := range root.Fields(&b.Report, "labels", "taints", "sysctls", "flags") {
		switch n.Key {
		case "labels":
			b.addNode(FlagOf(kubelet.NodeLabels), n)
		case "taints":
			b.addNode(FlagOf(kubelet.RegisterWithTaints), n)
		case "sysctls":
			b.addNode(FlagOf(kubelet.AllowedUnsafeSysctls), n)
		default:
			b.addFlags(n)
		}
	}
}

func (b *Builder) addFlags(flags document.Node) {
	if !flags.Is(&b.Report, document.Map, document.Null) {
		return
	}
	for n := range flags.Items(&b.Report) {
		f, ok := b.Named(strings.TrimLeft(n.Key, "-"), n.Source)
		if !ok {
			continue
		}
		if n.Kind == document.Null && n.Text == "" && !n.FromJSON {
			b.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: n.Source, Flag: f.Name,
				Text: n.Key + ":", Offset: len(n.Key + ":"),
				Cause: `the flag has no value; write "" for an empty one, or null to leave it unset`})
			continue
		}
		b.addNode(f, n)
	}
}

// addNode adds a flag whose value is one string, a list of items, or a map.
func (b *Builder) addNode(f Flag, n document.Node) {
	if n.Kind == document.Null || !b.Once(f, n.Source) {
		return
	}
	shapes := []document.Kind{document.Scalar}
	if f.Grammar.Items != nil || f.Grammar.Repeats == grammar.Kept {
		shapes = append(shapes, document.List)
		if f.Keyed() && f.Grammar.Items.Sep != 0 || len(n.Children) == 0 {
			shapes = append(shapes, document.Map)
		}
	}
	switch {
	case !n.Is(&b.Report, shapes...):
	case n.Kind == document.Scalar:
		b.addScalar(f, n)
	case f.Grammar.Items == nil:
		b.addRepeats(f, n)
	default:
		l := b.List(f, n.Source)
		for item := range n.Items(&b.Report) {
			if n.Kind == document.Map {
				l.addEntry(item.Key, item)
			} else {
				l.addListItem(item)
			}
		}
		l.Finish()
	}
}

func (b *Builder) addScalar(f Flag, n document.Node) {
	text, ok := b.textOf(f, n)
	if !ok {
		return
	}
	first := len(b.given)
	b.AddValue(f, At(spellEffects(f, text), n.Source))
	for i := first; i < len(b.given); i++ {
		g := &b.given[i]
		g.Blank = f.Grammar.Items != nil && g.Value == "" && g.Verbatim == nil
	}
}

// addRepeats adds an unknown flag once for each item of a list.
func (b *Builder) addRepeats(f Flag, n document.Node) {
	var values []Origin
	for item := range n.Items(&b.Report) {
		if text, ok := b.textOf(f, item); ok {
			values = append(values, At(text, item.Source))
		}
	}
	b.AddValues(f, values, n.Source)
}

func (l *ListBuilder) addListItem(n document.Node) {
	if n.Kind == document.Map && l.flag.Grammar.Items.HasEffect {
		if it, ok := n.AsTaint(&l.b.Report); ok {
			it.Effect = list.FoldEffect(it.Effect)
			l.AddItem(it, n.Source)
		}
		return
	}
	if n.Kind == document.Null {
		l.AddText(At("", n.Source))
		return
	}
	if text, ok := l.b.textOf(l.flag, n); ok {
		l.AddText(At(spellEffects(l.flag, text), n.Source))
	}
}

// addEntry adds the value that a map has for a key. A taint's key may have a list of them.
func (l *ListBuilder) addEntry(key string, n document.Node) {
	isTaint := l.flag.Grammar.Items.HasEffect
	if isTaint && n.Kind == document.List && len(n.Children) > 0 && n.Key == key {
		for item := range n.Items(&l.b.Report) {
			l.addEntry(key, item)
		}
		return
	}
	text, ok := l.b.textOf(l.flag, n)
	if !ok {
		return
	}
	it := list.Item{Key: key, Value: text}
	if isTaint {
		it = list.KeyedTaint(key, text)
		it.Effect = list.FoldEffect(it.Effect)
	}
	l.AddItem(it, n.Source)
}

// textOf returns the text of a node that must be a scalar. In JSON, a converter from
// YAML may have respelt a number or a boolean, which matters for labels and taints.
func (b *Builder) textOf(f Flag, n document.Node) (string, bool) {
	isText := f.Setting == kubelet.NodeLabels || f.Setting == kubelet.RegisterWithTaints
	if isText && n.FromJSON && (n.Bare || n.Kind == document.Null) {
		b.Add(n.NotString())
		return "", false
	}
	return n.Text, n.Is(&b.Report, document.Scalar)
}

// spellEffects gives the taints in text Kubernetes' spelling of their effects.
func spellEffects(f Flag, text string) string {
	if f.Setting != kubelet.RegisterWithTaints {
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
