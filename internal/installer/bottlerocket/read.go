package bottlerocket

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Settings is the shape of the table settings.kubernetes.
func Settings(o installer.Object, kubernetes document.Node) installer.Reading {
	r := reader{mask: o.Text.Mask(), all: kubernetes, reading: installer.Reading{Preset: Preset}}
	r.mayHaveMore = len(o.Text.Guesses()) > 0
	r.isSecret = o.IsSecret
	if kubernetes.Is(&r.Report, document.Map, document.Null) {
		for field := range kubernetes.Fields(&r.Report) {
			r.readKey(field)
		}
	}
	r.reading.Problems = r.Problems()
	return r.reading
}

// A reader reads the table settings.kubernetes.
type reader struct {
	report.Report
	mask    *hole.Mask
	all     document.Node
	row     row // of the key that is being read
	reading installer.Reading

	mayHaveMore bool // a template may write entries that the tree lacks
	isSecret    bool // the table lies in a Secret
}

func (r *reader) readKey(n document.Node) {
	i := slices.IndexFunc(rows[:], func(row row) bool { return row.key == n.Key })
	switch {
	case i >= 0:
		r.row = rows[i]
		r.readValue(n)
	case n.OpenKey:
		r.Add(report.StandsFor(n.Source, "a key"))
	case !slices.Contains(otherKeys[:], n.Key):
		r.Add(unknownKey(n))
	}
}

// unknownKey returns an error if a key was meant for one that we know. Any other may be of a newer Bottlerocket.
func unknownKey(n document.Node) kubeletargs.Problem {
	const maxSlips = 2 // since the real keys differ by little more
	for _, row := range rows {
		isKubelets := n.Key != "" && (n.Key == row.setting.FlagName() || n.Key == row.setting.FieldPath())
		isSlip := installer.Resembles(n.Key, row.key) && report.Slips(n.Key, row.key) <= maxSlips
		if isKubelets || isSlip || chars.Fold(n.Key) == chars.Fold(row.key) {
			const cause = "Bottlerocket has no such setting"
			return kubeletargs.Problem{Code: kubeletargs.InvalidKey, Source: n.Source, Cause: cause, Fix: row.key}
		}
	}
	const cause = "this key is not known, and was not judged; a Bottlerocket that lacks it does not boot"
	return report.NotJudged(n.Source, cause)
}

func (r *reader) readValue(n document.Node) {
	switch r.row.form {
	case text, number, percent, truth:
		r.readSingle(n)
	case texts, oneOrList, switches:
		r.readList(n)
	case table, labels:
		r.readTable(n)
	case taints:
		r.readTaints(n)
	case memory:
		r.readMemory(n)
	}
}

func (r *reader) readSingle(n document.Node) {
	if !r.isValid(n) {
		return
	}
	s := r.row.setting
	switch {
	case s.FlagName() == "":
		if r.reading.Config.Kind == document.Null {
			r.reading.Config = document.Node{Kind: document.Map, Source: r.all.Source}
		}
		r.reading.Config = r.reading.Config.With(strings.Split(s.FieldPath(), "."), n)
	case isZeroForDefault(s, n.Text):
		cause := "Bottlerocket makes a field of this, in which kubelet takes zero for its default"
		r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Warning: true, Source: n.Source, Cause: cause})
	case s == kubelet.MemoryManagerPolicy:
		r.readMemoryPolicy(n)
	case s == kubelet.CloudProvider && n.Text == noProvider:
		r.give("", n)
	default:
		r.give(n.Text, n)
	}
}

// isZeroForDefault reports whether a value that its flag takes as it is would, in the field, stand for another.
func isZeroForDefault(s kubelet.Setting, value string) bool {
	field, g := s.Field(kubelet.Newest), s.Grammar()
	if field == nil || !field.Traits.Has(kubelet.ZeroIsDefault) || field.Default == "" {
		return false
	}
	_, err := g.Read(value)
	return err == nil && g.IsZero(value) && !g.IsZero(field.Default)
}

// readMemoryPolicy mirrors KubernetesMemoryManagerPolicy, which takes lower case too.
func (r *reader) readMemoryPolicy(n document.Node) {
	if n.Text == "static" || n.Text == "none" {
		n.Text = strings.ToUpper(n.Text[:1]) + n.Text[1:]
	}
	nodes := r.all.Peek(reservedMemory)
	mayHaveNodes := r.mayHaveMore || nodes.Open || slices.ContainsFunc(nodes.Children, mayBeEnabled)
	if n.Text == "Static" && !mayHaveNodes {
		const cause = "Bottlerocket passes the policy on only if a node of " + reservedMemory + " is enabled"
		r.Add(installer.Ignored(n.Source, cause))
		return
	}
	r.give(n.Text, n)
}

func mayBeEnabled(node document.Node) bool {
	enabled := node.Peek("enabled")
	return node.Open || enabled.Open || enabled.Text == "true"
}

func (r *reader) readList(n document.Node) {
	values := r.valuesOf(n, r.row.form == oneOrList)
	if n.Kind == document.List && len(values) == 0 && r.row.form != switches {
		r.give("", n)
	}
	for _, value := range values {
		switch {
		case !r.isValid(value):
		case r.row.form == switches:
			r.give(value.Text+"=true", value)
		default:
			r.give(value.Text, value)
		}
	}
}

// valuesOf returns the items of a list, or a single value if that may stand for one.
func (r *reader) valuesOf(n document.Node, maybeOne bool) []document.Node {
	if maybeOne && n.Kind == document.Scalar {
		return []document.Node{n}
	}
	if !n.Is(&r.Report, document.List) {
		return nil
	}
	return slices.Collect(n.Items(&r.Report))
}

func (r *reader) readTable(n document.Node) {
	if !n.Is(&r.Report, document.Map) || len(n.Children) == 0 && r.mayHaveMore {
		return
	}
	if len(n.Children) == 0 && r.row.setting == kubelet.EvictionHard {
		cause := "Bottlerocket leaves out an empty table, so kubelet keeps its default thresholds"
		r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Warning: true, Source: n.Source, Cause: cause})
		return
	}
	if len(n.Children) == 0 {
		r.give("", n)
	}
	for entry := range n.Items(&r.Report) {
		switch {
		case !r.isEntry(entry) || !r.isValid(entry):
		case r.row.form == labels:
			r.reading.Words = append(r.reading.Words, installer.Label(entry, r.mask, &r.Report)...)
		default:
			r.give(entry.Key+string(r.row.setting.Grammar().Items.Sep)+entry.Text, entry)
		}
	}
}

// readTaints mirrors deserialize_node_taints and KubernetesTaintValue.
func (r *reader) readTaints(n document.Node) {
	if !n.Is(&r.Report, document.Map) {
		return
	}
	all := &installer.Taints{At: n.Source}
	for entry := range n.Items(&r.Report) {
		if !r.isEntry(entry) {
			continue
		}
		if entry.Kind == document.List && len(entry.Children) == 0 {
			r.refuse(entry, "Bottlerocket takes no empty list of a taint's values", "")
		}
		for _, value := range r.valuesOf(entry, true) {
			switch {
			case !r.isValid(value):
			case strings.Contains(value.Text, ":"):
				taint := list.KeyedTaint(entry.Key, value.Text)
				all.List = append(all.List, installer.Taint{Item: taint, At: value.Source})
			case r.mask.Hides(value.Text):
				r.Add(report.StandsFor(value.Source, "a taint's value and effect"))
			case list.Effect(value.Text) == nil:
				r.refuse(value, "Bottlerocket needs the colon before the effect, even with no value", ":"+value.Text)
			default:
				r.refuse(value, `Bottlerocket takes a taint as "value:Effect" or ":Effect"`, "")
			}
		}
	}
	r.reading.Taints = all
}

func (r *reader) readMemory(n document.Node) {
	if !n.Is(&r.Report, document.Map) {
		return
	}
	for node := range n.Items(&r.Report) {
		if !node.Is(&r.Report, document.Map) {
			continue
		}
		if enabled := node.Peek("enabled"); !enabled.Open && !isTruth(enabled) {
			r.refuse(node, "Bottlerocket needs each NUMA node to have enabled, as true or false", "")
		}
		for amount := range node.Items(&r.Report) {
			if amount.Key != "enabled" && r.isEntry(amount) && r.isValid(amount) && mayBeEnabled(node) {
				r.give(node.Key+":"+amount.Key+"="+amount.Text, amount)
			}
		}
	}
}

// isEntry reports whether a table may have an entry with this key, and reports why if not.
func (r *reader) isEntry(entry document.Node) bool {
	switch {
	case entry.Kind == document.Map:
		r.refuse(entry, "this is a table, as a key with a dot is unless it has quotes around it", "")
	case r.row.entries != nil && !entry.OpenKey && !slices.Contains(r.row.entries, entry.Key):
		fix := report.Nearest(entry.Key, slices.Values(r.row.entries))
		r.refuse(entry, "Bottlerocket takes only the keys "+report.Or(r.row.entries), fix)
	case !entry.OpenKey && !fitsDatastore(r.row.key, entry.Key):
		r.refuse(entry, "Bottlerocket cannot store a key this long", "")
	default:
		return true
	}
	return false
}

// isValid reports whether a single value has the row's type and keeps its rule, and reports why if not.
func (r *reader) isValid(n document.Node) bool {
	if !n.Is(&r.Report, document.Scalar) {
		return false
	}
	if r.mask.Hides(n.Text) {
		return true
	}
	cause := r.row.form.check(n)
	if cause == "" && r.row.rule != nil {
		cause = r.row.rule(n.Text)
	}
	if cause == "" {
		r.warnIfInDoubt(n)
		return true
	}
	key := n.Key
	if r.row.form == switches { // whose items are kubelet's keys
		key = n.Text
	}
	if !r.isSecret { // where a cause that quotes a value is withheld whole
		cause += "; the value is " + report.Quote(setting.FlagOf(r.row.setting).ShownUnder(key, n.Text))
	}
	r.refuse(n, cause, "")
	return false
}

func (r *reader) warnIfInDoubt(n document.Node) {
	if r.row.doubt == nil {
		return
	}
	if cause := r.row.doubt(n.Text); cause != "" {
		r.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Warning: true, Source: n.Source, Cause: cause})
	}
}

// check returns why a scalar is not of the form's type, or "" if it is. Bottlerocket converts no value.
func (f form) check(n document.Node) string {
	_, err := strconv.ParseInt(n.Text, 10, 64)
	switch {
	case f == number && (err != nil || !n.Bare):
		return "Bottlerocket takes only a whole number here, with no quotes"
	case f == percent && err != nil:
		return "Bottlerocket takes only a whole number here"
	case f == truth && !isTruth(n):
		return "Bottlerocket takes only true or false here, with no quotes"
	case f != number && f != percent && f != truth && n.Bare:
		return "Bottlerocket takes only a string here, so the value needs quotes"
	}
	return ""
}

func isTruth(n document.Node) bool { return n.Bare && (n.Text == "true" || n.Text == "false") }

// give gives kubelet the row's flag.
func (r *reader) give(value string, n document.Node) {
	r.reading.Words = append(r.reading.Words, installer.Argument(r.row.setting.FlagName(), value, n.Source))
}

func (r *reader) refuse(n document.Node, cause, fix string) {
	r.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: n.Source, Cause: cause, Fix: fix})
}
