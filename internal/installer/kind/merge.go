package kind

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A draft is a document that kind writes, as far as it matters to kubelet, while its patches are applied.
type draft struct {
	kind, apiVersion string

	root document.Node // in which kind's own values have no line
	text source.Text   // of the cluster
	size int           // of the patches so far, in bytes

	// errors stop kind, and losses are what it drops in silence.
	errors, losses report.Report
	// isPartial says that a patch did something that was not followed.
	isPartial bool
}

// patched returns a document as the patches for a node leave it. Kind's getKubeadmConfig applies the cluster's first.
func (c cluster) patched(n node, kind, apiVersion string, root document.Node) *draft {
	root.Source = c.LineOf(c.Root)
	d := &draft{kind: kind, apiVersion: apiVersion, root: root, text: c.Text}
	for _, p := range slices.Concat(c.patches, n.patches) {
		switch {
		case p.isUnknown(c.Text.Mask()):
			d.isPartial = true
		case p.kind == kind && p.matches(apiVersion):
			d.apply(p)
		}
	}
	return d
}

func (d *draft) apply(p patch) {
	d.size += p.size
	switch {
	case !d.text.Spend(d.size):
		d.isPartial = true
	case p.body.Kind == document.List:
		d.operate(p.body)
	default:
		// Kind's removeMetadata takes out the name by which its first releases matched a patch.
		p.body.Children = slices.DeleteFunc(slices.Clone(p.body.Children), func(field document.Node) bool {
			return field.Key == "apiVersion" || field.Key == "kind" || field.Key == "metadata"
		})
		d.root = d.merge(d.root, p.body, p)
	}
}

// isKnown reports whether all that the patches do was followed, and no placeholder stands for the extra arguments.
func (d *draft) isKnown() bool {
	registration := d.root.Peek(registrationKey)
	return !d.isPartial && !registration.Open && !registration.Peek(argsKey).Open
}

// fits reports whether kind could apply the patches, and they have left the extra arguments in the version's shape.
func (d *draft) fits() bool {
	shape := d.root.Peek(registrationKey, argsKey).Kind
	return !d.errors.Failed() && shape == apis[d.apiVersion].Shape
}

// merge returns a value as a part of a merge patch (RFC 7386) leaves it.
func (d *draft) merge(target, change document.Node, p patch) document.Node {
	if change.Key == argsKey && d.apiVersion == listVersion && !change.Open {
		return d.mergeArguments(target, change, p)
	}
	if change.Kind != document.Map {
		return change
	}
	merged := change
	merged.Children = nil
	if target.Kind == document.Map {
		merged.Children = slices.Clone(target.Children)
	}
	index := merged.ByKey()
	for _, field := range d.lastOfEachKey(change) {
		i, exists := index[field.Key]
		if !exists {
			i, merged.Children = len(merged.Children), append(merged.Children, document.Node{})
		}
		merged.Children[i] = d.merge(merged.Children[i], field, p)
	}
	merged.Children = slices.DeleteFunc(merged.Children, isNull)
	return merged
}

func isNull(n document.Node) bool { return n.Kind == document.Null }

// lastOfEachKey returns the fields of a map that a YAML converter keeps, and reports the others.
func (d *draft) lastOfEachKey(n document.Node) (fields []document.Node) {
	last := n.ByKey()
	for i, field := range n.Children {
		if last[field.Key] == i {
			fields = append(fields, field)
		} else {
			d.reportRepeat(field.Key, field)
		}
	}
	return fields
}

func (d *draft) reportRepeat(key string, lost document.Node) {
	key = report.KeyName(key)
	cause := report.Quote(key) + " is given again in this patch, and kind keeps only the last"
	p := kubeletargs.Problem{Code: kubeletargs.Duplicate, Strict: true, Source: d.at(lost), Key: key, Cause: cause}
	d.losses.Add(p)
}

// at returns the file and line of a node of a patch.
func (d *draft) at(n document.Node) kubeletargs.Source {
	return kubeletargs.Source{File: d.root.File, Line: n.Line}
}
