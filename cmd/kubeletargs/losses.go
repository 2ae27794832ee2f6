package main

import (
	"bytes"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A loss is something that a file has, and its replacement lacks.
type loss struct {
	line int
	what string
}

// lostFrom returns a problem for each thing that a file would lose if text replaced its old content:
// all of it if it is no KubeletConfiguration, and otherwise each field, key, keyed item and comment
// that text lacks. Values may change. Only --force accepts these, so that no broad waiver destroys a file.
func lostFrom(file string, old, text []byte) kubeletargs.Problems {
	var r report.Report
	for _, lost := range losses(old, text) {
		r.Add(kubeletargs.Problem{
			Code:   kubeletargs.Dropped,
			Source: kubeletargs.Source{File: file, Line: lost.line},
			Cause:  "--config-out would remove " + lost.what + "; give --force to allow that",
		})
	}
	return r.Problems()
}

func losses(old, text []byte) []loss {
	if len(bytes.TrimSpace(old)) == 0 {
		return nil
	}
	before, restBefore := parseConfig(old)
	after, restAfter := parseConfig(text)
	if before.Peek("kind").Text != configfile.Kind || !bytes.Equal(restBefore, restAfter) {
		return []loss{{what: "what is in this file, which is not one KubeletConfiguration"}}
	}
	lost := lostValues(before, after, "")
	for _, line := range document.LostComments(old, text) {
		lost = append(lost, loss{line, "this comment"})
	}
	return lost
}

// parseConfig returns the first document in data, which is null if it is malformed, and the text of any others.
func parseConfig(data []byte) (first document.Node, rest []byte) {
	if root, err := document.ParseJSON(data); err == nil {
		return root, nil
	}
	data = document.WithoutLoneCR(data)
	first, moreAt, _ := document.ParseFirstYAML(data)
	if lines := bytes.SplitAfterN(data, []byte("\n"), moreAt); moreAt > 0 {
		rest = lines[len(lines)-1]
	}
	return first, rest
}

// itemKeys holds the lists whose items are settings of their own, and the keys that tell one item from another.
// An item with no keys is known by its text. Any other list, such as clusterDNS, is one value.
var itemKeys = map[string][]string{
	"allowedUnsafeSysctls":             nil,
	"logging.vmodule":                  {"filePattern"},
	"registerWithTaints":               {"key", "effect"},
	"reservedMemory":                   {"numaNode"},
	"shutdownGracePeriodByPodPriority": {"priority"},
}

// lostValues returns what after lacks of before, which is the value at a path.
func lostValues(before, after document.Node, path string) []loss {
	keys, isKeyed := itemKeys[path]
	switch {
	case before.Kind == document.Map:
		return lostFields(before, after, path)
	case before.Kind == document.List && isKeyed:
		return lostItems(before, after, path, keys)
	}
	return nil
}

func lostFields(before, after document.Node, parent string) []loss {
	var lost []loss
	last, kept := before.ByKey(), after.ByKey()
	for i, field := range before.Children {
		path := report.PathKey(field.Key)
		if parent != "" {
			path = parent + "." + path
		}
		switch at, stays := kept[field.Key]; {
		case i != last[field.Key]: // a repeated key, of which the last counts
		case stays:
			lost = append(lost, lostValues(field, after.Children[at], path)...)
		default:
			lost = append(lost, loss{field.Line, "the field " + path})
		}
	}
	return lost
}

func lostItems(before, after document.Node, path string, keys []string) []loss {
	identity := func(item document.Node) string {
		text := item.Text
		for _, key := range keys {
			text += "\x00" + item.Peek(key).Text
		}
		return text
	}
	kept := map[string]document.Node{}
	for _, item := range after.Children {
		kept[identity(item)] = item
	}
	var lost []loss
	for _, item := range before.Children {
		if now, stays := kept[identity(item)]; stays {
			lost = append(lost, lostValues(item.Peek("limits"), now.Peek("limits"), path+".limits")...) // a NUMA node's
		} else {
			lost = append(lost, loss{item.Line, "this item of " + path})
		}
	}
	return lost
}

// gainsSecret reports whether a config file's new text may hold a credential that its old text does not.
func gainsSecret(old, text []byte) bool {
	before, _ := parseConfig(old)
	after, _ := parseConfig(text)
	return slices.ContainsFunc(after.Children, func(field document.Node) bool {
		s := kubelet.ByField(field.Key)
		return s != kubelet.None && s.Row().Secret && !field.Equal(before.Peek(field.Key))
	})
}
