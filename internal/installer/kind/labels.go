package kind

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// readLabels reads a node's labels. Kind joins them into the extra argument node-labels before it applies
// any patch, so they reach kubelet only if that argument is still its own in the patched document.
func readLabels(labels document.Node, patched *draft) installer.Reading {
	var r, losses report.Report
	if !labels.Is(&r, document.Map, document.Null) {
		return installer.Reading{Problems: r.Problems()}
	}
	mask := patched.text.Mask()
	arguments := argumentsNamed(patched.root, installer.LabelsFlag)
	isKept := slices.ContainsFunc(arguments, isOwn)
	registration := kubeadm.Registration{Literal: true, Mask: mask}
	for label := range labels.Items(&r) {
		isRepeated := func(argument document.Node) bool {
			given, _ := list.Labels.Parse(argument.Text)
			_, has := list.Labels.Lookup(given, label.Key)
			return has || mask.Hides(argument.Text)
		}
		if label.Kind == document.Null {
			label.Text = ""
		}
		switch {
		case !label.Is(&r, document.Scalar, document.Null):
		case isKept:
			arg := kubeadm.Arg{Name: installer.LabelsFlag, Value: label.Key + "=" + label.Text, Source: label.Source}
			registration.Args = append(registration.Args, arg)
		case !slices.ContainsFunc(arguments, isRepeated):
			key := report.KeyName(label.Key)
			p := installer.Ignored(label.Source, "a patch replaces the node-labels that kind makes of these labels, "+
				"so "+report.Quote(key)+" is lost; give all the labels in one of the two places")
			p.Flag, p.Key = installer.LabelsFlag, key
			losses.Add(p)
		}
	}
	read := registration.Read()
	problems := append(r.Problems(), read.Problems...)
	return installer.Reading{Words: read.Words, Problems: problems, Clashes: losses.Problems()}
}
