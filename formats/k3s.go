package formats

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const (
	labelsFlag = "node-labels"
	taintsFlag = "register-with-taints"
	k3sArgs    = "kubelet-arg"
)

// k3sKeys holds the keys of a config file, and the flag that k3s makes of each.
var k3sKeys = [...]struct{ key, flag string }{{"node-label", labelsFlag}, {"node-taint", taintsFlag}, {k3sArgs, ""}}

func writeK3s(argv []string, _ string) (string, error) {
	var r report.Report
	lists := map[string][]string{}
	for _, arg := range argv {
		switch name, value, hasValue := splitArg(arg); {
		case name == labelsFlag || name == taintsFlag:
			lists[name] = strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
		case !hasValue:
			r.Add(cannotCarry(name, `k3s would add "=true" to a flag that has no value`))
		case strings.HasSuffix(name, "-"):
			r.Add(cannotCarry(name, `k3s reads "-=" after a name as an order to prepend`))
		default:
			lists[""] = append(lists[""], name+"="+value)
		}
	}
	file := document.Object()
	for _, k := range k3sKeys {
		if list, ok := lists[k.flag]; ok {
			file.Children = append(file.Children, document.Strings(list).Named(k.key))
		}
	}
	return file.YAML(), r.Err()
}

func readK3s(text, _ string) ([]kubeletargs.Word, error) {
	file, err := document.ParseOneYAML([]byte(text))
	var r report.Report
	if err != nil || !file.Is(&r, document.Map, document.Null) {
		r.AddErr(err, kubeletargs.Source{})
		return nil, r.Err()
	}
	lists := k3sLists(file, &r)
	var own, prepended, appended []kubeletargs.Word
	for _, k := range k3sKeys[:2] {
		if items, ok := lists[k.key]; ok {
			own = append(own, joinItems(k.flag, items, file.Get(k.key).Source))
		}
	}
	for _, w := range lists[k3sArgs] {
		name, value, hasValue := splitArg(w.Text)
		if !hasValue {
			value = "true"
		}
		w.Text = "--" + strings.TrimRight(name, "+-") + "=" + value
		if strings.HasSuffix(name, "-") {
			prepended = append(prepended, w)
			continue
		}
		for _, k := range k3sKeys[:2] {
			if name == k.flag && len(lists[k.key]) > 0 {
				r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: w.Source, Flag: name,
					Cause: "under " + k3sArgs + " this flag makes k3s discard " + k.key + "; move its items there"})
			}
		}
		appended = append(appended, w)
	}
	slices.Reverse(prepended)
	return slices.Concat(prepended, own, appended), r.Err()
}

// k3sLists returns the items under each of our keys. In a drop-in, key+ appends.
func k3sLists(file document.Node, r *report.Report) map[string][]kubeletargs.Word {
	lists := map[string][]kubeletargs.Word{}
	for n := range file.Fields(r) {
		key := strings.TrimSuffix(n.Key, "+")
		for _, k := range k3sKeys {
			switch {
			case key == k.key && n.Kind == document.Scalar:
				lists[key] = append(lists[key], kubeletargs.Word{Text: n.Text, Source: n.Source})
			case key == k.key && n.Kind != document.Null:
				lists[key] = append(lists[key], stringsIn(n, r)...)
			case key != k.key && strings.TrimSuffix(chars.Fold(key), "s") == chars.Fold(k.key):
				r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: n.Source, Text: n.Key, Fix: k.key,
					Cause: "k3s does not know the key " + report.Quote(key) + ", and skips it"})
			}
		}
	}
	return lists
}

// joinItems returns the one argument that an installer makes of a list.
func joinItems(flag string, items []kubeletargs.Word, at kubeletargs.Source) kubeletargs.Word {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text
	}
	return kubeletargs.Word{Text: "--" + flag + "=" + strings.Join(texts, ","), Source: at}
}
