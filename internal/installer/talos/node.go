package talos

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file judges the labels and taints that Talos's NodeApplyController applies through the API.
//
// On a worker it has only kubelet's credentials, and Talos always enables the admission plugin
// NodeRestriction. It makes one update, so if the API refuses any part, the Node gets none of it.

const labelsKey, taintsKey = "nodeLabels", "nodeTaints"

// registersTaintsSince is the release of Talos from which kubelet registers with the machine's taints.
const registersTaintsSince = 14

// addNode adds the problems of a machine's labels and taints to its place, which it makes if there is none yet.
func (m machine) addNode(found *installer.Findings, o installer.Object, labels, taints document.Node) {
	if labels.Kind == document.Null && taints.Kind == document.Null {
		return
	}
	var r, clashes report.Report
	for _, label := range m.entriesOf(labels, &list.Labels, &r) {
		m.checkLabel(label, &clashes)
	}
	for _, taint := range m.entriesOf(taints, &list.Taints, &r) {
		m.checkTaint(taint, &clashes)
	}

	if len(found.Places) == 0 {
		first := labels
		if first.Kind == document.Null {
			first = taints
		}
		found.Places = []installer.Place{m.emptyPlace(o, first)}
	}
	found.Places[0].Reading.Add(installer.Reading{Problems: r.Problems(), Clashes: clashes.Problems()})
	found.Used = append(found.Used, labels, taints)
}

// applied returns the machine's labels and taints, from whichever of its documents has them.
func (m machine) applied() (all []preset.Applied) {
	hasOpenKey := func(n document.Node) bool { return m.mask.Hides(n.Key) }
	add := func(field string, g *list.Grammar, nodes ...document.Node) {
		for _, n := range nodes {
			if n.Open || slices.ContainsFunc(n.Children, hasOpenKey) {
				all = append(all, preset.Applied{Field: field, Unknown: true})
			}
			for _, e := range m.entriesOf(n, g, new(report.Report)) { // addNode reports the faults
				value := e.Value
				if g.HasEffect {
					value += ":" + e.Effect
				}
				all = append(all, preset.Applied{Field: field, Key: e.Key, Value: value, Unknown: e.isOpen})
			}
		}
	}
	add(labelsKey, &list.Labels, m.config.Get("machine", labelsKey), m.node.Get("labels"))
	add(taintsKey, &list.Taints, m.config.Get("machine", taintsKey), m.node.Get("taints"))
	return all
}

// An entry is a label or a taint that the API would take from somebody.
type entry struct {
	list.Item
	at kubeletargs.Source
	// isOpen says that its value has a placeholder.
	isOpen bool
}

func (e entry) problem(code kubeletargs.Code, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: code, Strict: true, Source: e.at, Key: e.Key, Cause: cause}
}

func (e entry) warning(code kubeletargs.Code, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: code, Warning: true, Source: e.at, Key: e.Key, Cause: cause}
}

// entriesOf returns the valid entries of a map of labels or taints, and reports the others,
// for which Talos's labels.Validate and labels.ValidateTaints refuse the whole config.
func (m machine) entriesOf(n document.Node, g *list.Grammar, r *report.Report) (entries []entry) {
	if !n.Is(r, document.Map, document.Null) {
		return nil
	}
	hides := m.mask.Hides
	for child := range n.Items(r) {
		if hides(child.Key) || !child.Is(r, document.Scalar, document.Null) {
			continue
		}
		e := entry{Item: list.Item{Key: child.Key, Value: textOf(child)}, at: child.Source, isOpen: hides(child.Text)}
		if g.HasEffect {
			e.Item = list.KeyedTaint(child.Key, textOf(child))
		}
		if hides(e.Value) {
			e.Value = ""
		}
		if hides(e.Effect) {
			e.Effect = "NoSchedule"
		}
		problems := g.Check(&e.Item)
		r.AddErr(problems.Err(), child.Source)
		if problems == nil {
			entries = append(entries, e)
		}
	}
	return entries
}

const allOrNone = "and Talos then applies none of the machine's labels and taints"

func (m machine) checkLabel(label entry, r *report.Report) {
	registered, _ := list.Labels.Parse(m.argument(installer.LabelsFlag))
	value, isRegistered := list.Labels.Lookup(registered, label.Key)
	switch {
	case m.skipsRegistration():
		r.Add(label.warning(kubeletargs.Unused, "with skipNodeRegistration, Talos applies no label"))
	case m.role == worker && list.IsReserved(label.Key):
		cause := "the API does not let a worker give itself the label " + report.Quote(label.Key) + ", " + allOrNone
		r.Add(label.problem(kubeletargs.ReservedLabel, cause+"; use another domain, or apply it with kubectl"))
	case isRegistered && value != label.Value && !label.isOpen && !m.mask.Hides(value):
		cause := "--node-labels gives " + report.Quote(label.Key) + " another value, which Talos leaves as it is"
		r.Add(label.warning(kubeletargs.Unused, cause))
	}
}

func (m machine) checkTaint(taint entry, r *report.Report) {
	registered := m.registeredTaints()
	isOpen := func(it list.Item) bool { return m.mask.Hides(it.Key + it.Value + it.Effect) }
	hasKey := func(it list.Item) bool { return it.Key == taint.Key }
	hasFlag := m.argument(installer.TaintsFlag) != ""
	releases := m.talosReleases()

	const advice, adviceForFlag = "; give it to kubelet's registerWithTaints", "; add it to --register-with-taints"
	refused := "the API does not let a worker give itself the taint " + report.Quote(taint.Key) + ", " + allOrNone
	switch {
	case m.skipsRegistration():
		r.Add(taint.warning(kubeletargs.Unused, "with skipNodeRegistration, Talos applies no taint"))
	case slices.Contains(registered, taint.Item), slices.ContainsFunc(registered, isOpen), m.fields.Open:
	case slices.ContainsFunc(registered, hasKey):
		if !taint.isOpen {
			cause := "kubelet registers another taint " + report.Quote(taint.Key) + ", which Talos leaves as it is"
			r.Add(taint.warning(kubeletargs.Unused, cause))
		}
	case m.role != worker, releases.Since >= registersTaintsSince && !hasFlag:
	case hasFlag && m.isWhole:
		r.Add(taint.problem(kubeletargs.Dropped, refused+adviceForFlag))
	case hasFlag:
		r.Add(taint.warning(kubeletargs.Dropped, refused+adviceForFlag))
	case releases.Until < registersTaintsSince && m.isWhole:
		r.Add(taint.problem(kubeletargs.Dropped, refused+advice))
	default:
		r.Add(taint.warning(kubeletargs.Dropped, "before Talos 1.14, "+refused+advice))
	}
}

// argument returns the values of an extra argument, with commas between them.
func (m machine) argument(flag string) string {
	arg := m.kubelet.Get("extraArgs", flag)
	values := []string{textOf(arg)}
	if arg.Kind == document.List {
		values = installer.TextsOf(installer.StringsIn(arg, new(report.Report)))
	}
	return strings.Join(values, ",")
}

// registeredTaints returns the taints that the user gives kubelet.
// What is wrong with them is reported with kubelet's settings.
func (m machine) registeredTaints() (taints []list.Item) {
	if flag := m.argument(installer.TaintsFlag); flag != "" {
		for text := range strings.SplitSeq(flag, ",") {
			taint, _ := list.Taints.Scan(text)
			taint.Key = cmp.Or(taint.Key, text)
			taints = append(taints, taint)
		}
		return taints
	}
	field := m.fields.Get("registerWithTaints")
	if field.Open {
		return []list.Item{{Key: field.Text}}
	}
	for _, n := range source.Items(field) {
		taint := list.Item{Key: n.Peek("key").Text, Value: n.Peek("value").Text, Effect: n.Peek("effect").Text}
		taints = append(taints, taint)
	}
	return taints
}
