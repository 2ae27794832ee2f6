package installer

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// LabelMap is the shape of a map of labels that the installer joins into kubelet's flag.
func LabelMap(o Object, labels document.Node) Reading {
	var r report.Report
	var words []kubeletargs.Word
	if labels.Is(&r, document.Map) {
		for entry := range labels.Items(&r) {
			words = append(words, Label(entry, o.Text.Mask(), &r)...)
		}
	}
	return Reading{Words: words, Problems: r.Problems()}
}

// Label returns the argument for one entry of a map of labels, or reports to r why there
// is none. The entry is checked first, since in the flag a comma would start another label.
func Label(entry document.Node, mask *hole.Mask, r *report.Report) []kubeletargs.Word {
	if !entry.Is(r, document.Scalar, document.Null) {
		return nil
	}
	known := list.Item{Key: entry.Key, Value: entry.Text}
	if mask.Hides(known.Value) {
		known.Value = ""
	}
	if problems := list.Labels.Check(&known); problems != nil && !mask.Hides(known.Key) {
		for _, p := range problems {
			p.Source, p.Flag = entry.Source, LabelsFlag
			r.Add(p)
		}
		return nil
	}
	return []kubeletargs.Word{Argument(LabelsFlag, entry.Key+"="+entry.Text, entry.Source)}
}
