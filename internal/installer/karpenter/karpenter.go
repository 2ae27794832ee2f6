// Package karpenter describes Karpenter's EC2NodeClass, as of karpenter-provider-aws v1.14 and the commits up to
// 1d927085. Karpenter starts no kubelet: it writes user data for the installer that the class's image has.
package karpenter

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

const name = "Karpenter"

// Installer is Karpenter.
var Installer = installer.Installer{
	Name: name,
	Kinds: []installer.Kind{{
		Group: "karpenter.k8s.aws", Name: "EC2NodeClass", At: "spec", Fills: fills,
		Rows:   []installer.Row{{Path: "kubelet", Shape: fields}},
		Texts:  []installer.TextRow{{Path: "userData", Read: installer.UserData}},
		Finish: finish,
	}},
}

// fills takes ${NAME} in a field of Karpenter's own as a sign that envsubst or Flux fills in all of the document.
func fills(spec document.Node) installer.Fills {
	if hasVariable(spec) {
		return installer.Fills{BeforeParsing: source.Variables}
	}
	return installer.Fills{}
}

func hasVariable(n document.Node) bool {
	return !n.Block && strings.Contains(n.Text, "${") || n.Open || slices.ContainsFunc(n.Children, hasVariable)
}

// fields is the shape of config fields in which Karpenter evaluates CEL for each instance
// type: a string as maxPods, and a reservation that is more than one word.
func fields(o installer.Object, kubelet document.Node) installer.Reading {
	ifExpression := func(amount string) string {
		if strings.ContainsAny(amount, " *(/") {
			return o.Text.Placeholder(amount)
		}
		return amount
	}
	kubelet.Children = slices.Clone(kubelet.Children)
	for i, field := range kubelet.Children {
		switch {
		case field.Key == "maxPods" && !field.Bare:
			kubelet.Children[i] = o.Text.MapValues(field, o.Text.Placeholder)
		case field.Key == "kubeReserved", field.Key == "systemReserved":
			kubelet.Children[i] = o.Text.MapValues(field, ifExpression)
		}
	}
	return installer.Fields(o, kubelet)
}
