package formats

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/taints"
)

func readKubeadm(text, option string) ([]kubeletargs.Word, error) {
	if err := checkOption(option, "init", "join", mapAPI, listAPI); err != nil {
		return nil, err
	}
	return readRegistration(Kubeadm, text, option)
}

func readClusterAPI(text, option string) ([]kubeletargs.Word, error) {
	if err := checkOption(option, "init", "join"); err != nil {
		return nil, err
	}
	return readRegistration(ClusterAPI, text, option)
}

// A found is a nodeRegistration in a file. Its node is null if a configuration for
// init or join has none.
type found struct {
	node         document.Node
	phase        string // "init" or "join", if that is known
	apiVersion   string
	controlPlane bool
}

// readRegistration reads a nodeRegistration alone, or wherever it stands in
// kubeadm's config file or Cluster API's objects.
func readRegistration(format Format, text, option string) ([]kubeletargs.Word, error) {
	documents, err := document.ParseYAML([]byte(text))
	if err != nil {
		return nil, err
	}
	var r report.Report
	var all []found
	for _, doc := range documents {
		all = findRegistrations(all, doc, "", &r)
	}
	if option == "init" || option == "join" {
		all = slices.DeleteFunc(all, func(f found) bool { return f.phase != "" && f.phase != option })
	}
	if len(all) == 0 {
		r.Add(kubeletargs.Problem{Code: kubeletargs.Unresolved, Cause: "there is no nodeRegistration, and no configuration for " + cmp.Or(option, "init or join")})
	}
	if all = slices.DeleteFunc(all, func(f found) bool { return f.node.Kind == document.Null }); len(all) == 0 {
		return nil, r.Err()
	}

	n, at := decodeRegistration(all[0].node, all[0].apiVersion, &r)
	for _, f := range all[1:] {
		if other, _ := decodeRegistration(f.node, f.apiVersion, &r); !reflect.DeepEqual(n, other) {
			r.Add(kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: f.node.Source, Cause: fmt.Sprintf(
				"this nodeRegistration differs from that on line %d; read one object, and choose with %s=init or %[2]s=join", all[0].node.Line, format)})
		}
	}
	if format == ClusterAPI {
		n.checkLimits(&r, at)
	}
	words := n.words(&r, at)
	if all[0].controlPlane && n.Taints == nil {
		addControlPlaneTaint(words)
	}
	return words, r.Err()
}

// addControlPlaneTaint adds the taint that kubeadm gives the Node beside those of
// an extra argument. Written back under taints, they would otherwise replace it.
func addControlPlaneTaint(words []kubeletargs.Word) {
	const taint = "node-role.kubernetes.io/control-plane=:NoSchedule"
	for i, w := range words {
		if value, ok := strings.CutPrefix(w.Text, "--"+taintsFlag+"="); ok {
			if list, err := taints.ParseList(value); err == nil {
				words[i].Text = "--" + taintsFlag + "=" + taints.MustParseList(taint).Merge(list).String()
			}
		}
	}
}

// findRegistrations appends those under n, and reports keys that kubeadm would ignore where they stand.
func findRegistrations(all []found, n document.Node, phase string, r *report.Report) []found {
	const key = "nodeRegistration"
	if n.Kind != document.Map {
		return all
	}
	if kind := n.Get("kind").Text; kind == "InitConfiguration" || kind == "JoinConfiguration" {
		phase = strings.ToLower(kind[:len("init")])
	}
	if node := n.Get(key); phase != "" || node.Line > 0 {
		all = append(all, found{node, phase, n.Get("apiVersion").Text, phase == "init" || n.Get("controlPlane").Kind == document.Map})
	}
	for child := range n.Fields(r) {
		switch child.Key {
		case key:
		case "initConfiguration", "joinConfiguration":
			all = findRegistrations(all, child, child.Key[:len("init")], r)
		case "spec", "template", "kubeadmConfigSpec":
			all = findRegistrations(all, child, "", r)
		case "items":
			for item := range child.Items(r) {
				all = findRegistrations(all, item, "", r)
			}
		default:
			misspelt := report.Nearest(child.Key, slices.Values([]string{key})) != ""
			if misspelt || child.Key == "kubeletExtraArgs" || phase != "" && (child.Key == "taints" || child.Get(key).Line > 0) {
				r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: child.Source, Cause: "kubeadm finds no flags or taints under " +
					report.Quote(child.Key) + "; they belong under " + key + ", at the top of the configuration"})
			}
		}
	}
	return all
}

func decodeRegistration(node document.Node, apiVersion string, r *report.Report) (n NodeRegistration, at sources) {
	var args, items []kubeletargs.Source
	if node.Is(r, document.Map, document.Null) {
		for field := range node.Fields(r, "kubeletExtraArgs", "taints", "name", "criSocket", "ignorePreflightErrors", "imagePullPolicy", "imagePullSerial") {
			switch {
			case field.Kind == document.Null:
			case field.Key == "kubeletExtraArgs":
				n.KubeletExtraArgs, args = decodeArgs(field, apiVersion, r)
			case field.Key == "taints" && field.Is(r, document.List):
				list := []corev1.Taint{}
				for item := range field.Items(r) {
					if parts, ok := stringFields(item, r, "key", "value", "effect"); ok {
						list = append(list, corev1.Taint{Key: parts["key"], Value: parts["value"], Effect: corev1.TaintEffect(parts["effect"])})
						items = append(items, item.Source)
					}
				}
				n.Taints, at.taints = &list, field.Source
			}
		}
	}
	at.arg = func(i int) kubeletargs.Source { return args[i] }
	at.taint = func(i int) kubeletargs.Source { return items[i] }
	return n, at
}

func decodeArgs(node document.Node, apiVersion string, r *report.Report) (pairs []flags.Pair, at []kubeletargs.Source) {
	shapes := []document.Kind{document.Map, document.List}
	switch apiVersion {
	case "kubeadm.k8s.io/" + mapAPI:
		shapes = shapes[:1]
	case "kubeadm.k8s.io/" + listAPI:
		shapes = shapes[1:]
	}
	if !node.Is(r, shapes...) {
		return nil, nil
	}
	for item := range node.Items(r) {
		pair := flags.Pair{Name: item.Key}
		var ok bool
		if node.Kind == document.Map {
			pair.Value, ok = stringIn(item, r)
		} else {
			var parts map[string]string
			parts, ok = stringFields(item, r, "name", "value")
			pair = flags.Pair{Name: parts["name"], Value: parts["value"]}
		}
		if ok {
			pairs, at = append(pairs, pair), append(at, item.Source)
		}
	}
	return pairs, at
}

// stringFields returns the fields of a map, and whether all were known and were strings.
func stringFields(n document.Node, r *report.Report, names ...string) (map[string]string, bool) {
	if !n.Is(r, document.Map) {
		return nil, false
	}
	n.Children = slices.DeleteFunc(slices.Clone(n.Children), func(c document.Node) bool { return c.Key == "timeAdded" && c.Kind == document.Null })
	fields := map[string]string{}
	for field := range n.Fields(r, names...) {
		if text, ok := stringIn(field, r); ok {
			fields[field.Key] = text
		}
	}
	return fields, len(fields) == len(n.Children)
}
