package bottlerocket

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// write writes each flag under its key. It refuses whatever the reader would then report, so the two share their rules.
func write(o installer.Output) (string, error) {
	var r report.Report
	for _, g := range o.Set.Given() {
		if KeyOf(g.Setting) == "" {
			r.Add(installer.CannotCarry(g.Name, "Bottlerocket has no setting for this flag"))
		}
	}
	all := document.Object()
	for _, row := range rows {
		if g := o.Set.Get(row.setting); g != nil {
			w := writer{Output: o, Report: &r, flag: g, form: row.form}
			all.Children = append(all.Children, w.value().Named(row.key))
		}
	}
	if r.Failed() {
		return "", r.Err()
	}
	for _, field := range all.Children {
		back := reader{mask: o.Mask, all: all}
		back.readKey(field)
		for _, p := range back.Problems() {
			r.Add(installer.CannotCarry(back.row.setting.FlagName(), p.Cause))
		}
	}
	var b strings.Builder
	writeTable(&b, tableName, all)
	return b.String(), r.Err()
}

// A writer makes the value of one flag's key.
type writer struct {
	installer.Output
	*report.Report
	flag *setting.Given
	form form
}

func (w writer) refuse(cause string) { w.Add(installer.CannotCarry(w.flag.Name, cause)) }

func (w writer) value() document.Node {
	switch w.form {
	case text, number, percent, truth:
		return w.single()
	case texts, oneOrList, switches:
		return w.list()
	case memory:
		return w.memory()
	default:
		return w.table()
	}
}

func (w writer) single() document.Node {
	args := w.flag.FoldedArgs()
	n := document.String(w.Text(args[len(args)-1].Value))
	n.Bare = w.form == number || w.form == truth // Karpenter takes a percentage only as a string
	if w.form != text && !w.flag.Open() && w.flag.Field().Text != n.Text {
		p := installer.CannotCarry(w.flag.Name, "Bottlerocket would spell the number in plain decimal")
		p.Fix = w.flag.Field().Text
		w.Add(p)
	}
	return n
}

// items returns the items of the flag's list.
func (w writer) items() []string {
	var items []string
	for _, arg := range w.flag.FoldedArgs() {
		for piece := range w.flag.Grammar.Pieces(arg.Value) {
			items = append(items, w.Text(piece.Text))
		}
	}
	return items
}

func (w writer) list() document.Node {
	items := w.items()
	if w.form == oneOrList && len(items) == 1 { // which is all that Karpenter takes
		return document.String(items[0])
	}
	for i := 0; i < len(items) && w.form == switches; i++ {
		var isOn bool
		if items[i], isOn = strings.CutSuffix(items[i], "=true"); !isOn {
			w.refuse(`Bottlerocket can give an option only the value "true"`)
		}
	}
	return document.Strings(items)
}

func (w writer) table() document.Node {
	n := document.Object()
	index := map[string]int{}
	for _, item := range w.items() {
		key, value := item, ""
		if end := strings.IndexAny(item, "=<:"); end >= 0 {
			key, value = item[:end], strings.TrimLeft(item[end:], "=<")
		}
		if w.Mask.Hides(key) {
			w.refuse("Bottlerocket takes a table, so a placeholder can stand only in the value of a key")
		}
		entry := document.String(value)
		if w.form == taints { // one key may have several effects
			entry = document.Strings([]string{value})
		}
		if i, isRepeat := index[key]; isRepeat && w.form == taints {
			n.Children[i].Children = append(n.Children[i].Children, entry.Children...)
			continue
		}
		index[key] = len(n.Children)
		n.Children = append(n.Children, entry.Named(key))
	}
	return n
}

func (w writer) memory() document.Node {
	if w.flag.Open() || w.flag.Value == "" {
		w.refuse("Bottlerocket takes a table for each NUMA node, so the value can be neither empty nor a template")
	}
	n := document.Object()
	for _, node := range w.flag.Field().Children {
		amounts := append([]document.Node{document.Literal("true").Named("enabled")}, node.Peek("limits").Children...)
		n.Children = append(n.Children, document.Object(amounts...).Named(node.Peek("numaNode").Text))
	}
	return n
}

// writeTable writes a map whose own maps come last.
func writeTable(b *strings.Builder, path string, n document.Node) {
	b.WriteString("[" + path + "]\n")
	for _, child := range n.Children {
		key := child.Key
		if strings.ContainsFunc(key, func(r rune) bool { return r == '.' || !chars.Name.Has(byte(r)) }) {
			key = strconv.Quote(key)
		}
		if child.Kind == document.Map {
			b.WriteString("\n")
			writeTable(b, path+"."+key, child)
		} else {
			b.WriteString(key + " = " + inline(child) + "\n")
		}
	}
}

// inline returns a scalar or a list. Go and TOML quote alike, but for control characters, which no flag has.
func inline(n document.Node) string {
	if n.Bare {
		return n.Text
	}
	if n.Kind == document.Scalar {
		return strconv.Quote(n.Text)
	}
	items := make([]string, len(n.Children))
	for i, item := range n.Children {
		items[i] = inline(item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
