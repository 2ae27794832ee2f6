package installer

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/systemd"
)

const nodeConfigAPI = "node.eks.aws/v1alpha1"

// ReadNodeadm reads one source of nodeadm's: a NodeConfig, or its spec.kubelet alone.
func ReadNodeadm(text string) Reading {
	if strings.HasPrefix(text, "MIME-Version:") || strings.HasPrefix(text, "Content-Type:") {
		return failed(report.Errorf(kubeletargs.Syntax, "this is MIME user data; give its NodeConfig part alone"))
	}
	documents, err := document.ParseYAML(text)
	if err != nil {
		return failed(err)
	}
	if len(documents) == 0 {
		return failed(report.Errorf(kubeletargs.Unresolved, "there is no NodeConfig"))
	}
	reading := ReadNodeConfig(documents[0])
	reading.Problems = append(reading.Problems, LaterNodeConfigs(documents[1:])...)
	return reading
}

// LaterNodeConfigs reports the documents after the first of one source, which
// nodeadm's DecodeNodeConfig never reads. That is an error where one is for kubelet.
func LaterNodeConfigs(documents []document.Node) kubeletargs.Problems {
	var r report.Report
	for _, doc := range documents {
		p := dropped(doc.Source, "nodeadm reads only the first YAML document; give each NodeConfig a MIME part of its own")
		p.Warning = doc.Peek("spec", "kubelet").Kind == document.Null && doc.Peek("flags").Kind == document.Null
		r.Add(p)
	}
	return r.Problems()
}

// ReadNodeConfig reads a NodeConfig, or its spec.kubelet alone.
func ReadNodeConfig(object document.Node) Reading {
	var r report.Report
	options := object
	if object.Get("kind").Line > 0 || object.Get("apiVersion").Line > 0 {
		checkNodeConfigType(object, &r)
		options = stepInto(stepInto(object, "spec", &r), "kubelet", &r)
	}
	reading := Reading{Preset: NodeadmPreset}
	if options.Is(&r, document.Map, document.Null) {
		for field := range options.Fields(&r, "flags", "config", "maxPodsExpression") {
			switch {
			case field.Key == "flags":
				reading.Words = nodeadmWords(field, &r)
			case field.Key == "config" && field.Is(&r, document.Map, document.Null):
				reading.Config = field
			}
		}
	}
	reading.Problems = r.Problems()
	return reading
}

// checkNodeConfigType refuses what nodeadm's scheme cannot decode.
func checkNodeConfigType(object document.Node, r *report.Report) {
	for _, want := range [...]struct{ key, text string }{{"apiVersion", nodeConfigAPI}, {"kind", "NodeConfig"}} {
		if field := object.Get(want.key); field.Text != want.text {
			r.Add(kubeletargs.Problem{
				Code:   kubeletargs.InvalidValue,
				Source: report.Within(object.Source, kubeletargs.Source{Line: field.Line, Path: want.key}),
				Cause:  "nodeadm refuses a source whose " + want.key + " is not " + want.text,
			})
		}
	}
}

// stepInto returns a field on the way to spec.kubelet. Nodeadm ignores fields that
// it does not know, so one that is misspelt or misplaced is lost.
func stepInto(n document.Node, key string, r *report.Report) document.Node {
	if !n.Is(r, document.Map, document.Null) {
		return document.Node{}
	}
	for field := range n.Fields(r) {
		isForKubelet := resembles(field.Key, "spec", "kubelet", "flags", "config") ||
			strings.HasPrefix(field.Key, "kubelet") ||
			field.Peek("kubelet").Kind == document.Map
		if field.Key != key && isForKubelet {
			r.Add(dropped(field.Source, "nodeadm reads kubelet's settings only from spec.kubelet.flags and spec.kubelet.config"))
		}
	}
	return n.Get(key)
}

// nodeadmWords returns the arguments of a list of flags. Nodeadm's
// writeKubeletEnvironment joins the entries with spaces into an unquoted line of an
// environment file, so each is systemd text and not an argument.
func nodeadmWords(list document.Node, r *report.Report) []kubeletargs.Word {
	var all []kubeletargs.Word
	for _, entry := range stringsIn(list, r) {
		words, err := systemd.ParseEnvironmentFile(NodeadmArgs, NodeadmArgs+"=first "+entry.Text+" last")
		if err == nil && (len(words) < 2 || words[len(words)-1].Text != "last") {
			err = dropped(entry.Source, "a quote, backslash or line end in this entry would swallow or cut off the entries after it")
		}
		for _, p := range kubeletargs.ProblemsOf(err) {
			p.Source, p.Text, p.Offset = entry.Source, "", 0
			r.Add(p)
		}
		if r.Full() {
			break
		}
		for i := 1; err == nil && i < len(words)-1; i++ {
			all = append(all, kubeletargs.Word{Text: words[i].Text, Source: entry.Source})
		}
	}
	return all
}
