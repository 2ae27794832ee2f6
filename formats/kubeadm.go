package formats

import (
	"reflect"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/syntax"
)

// In v1beta3 the extra arguments are a map, and from v1beta4 on a list.
const mapAPI, listAPI = "v1beta3", "v1beta4"

// kubeadmAPI returns the config version for a release; v1beta4 came with 1.31.
func kubeadmAPI(t flags.Target) string {
	if minor, err := syntax.Minor(t.Version); err == nil && minor < 31 {
		return mapAPI
	}
	return listAPI
}

func checkOption(option string, choices ...string) error {
	if f := syntax.OneOf(kubeletargs.InvalidTarget, "the format's option", option, choices...); f != nil && option != "" {
		return syntax.Errorf(f.Code, "%s", f.Cause)
	}
	return nil
}

func writeKubeadm(argv []string, api string) (string, error) {
	var r syntax.Report
	r.AddErr(checkOption(api, mapAPI, listAPI), kubeletargs.Source{})
	return registrationOf(argv, &r).yaml(api, &r), r.Err()
}

func writeClusterAPI(argv []string, option string) (string, error) {
	var r syntax.Report
	r.AddErr(checkOption(option, "init", "join"), kubeletargs.Source{})
	n := registrationOf(argv, &r)
	n.checkLimits(&r, builtSources)
	return n.yaml(listAPI, &r), r.Err()
}

func (n NodeRegistration) yaml(api string, r *syntax.Report) string {
	args := document.Node{Kind: document.List, Key: "kubeletExtraArgs"}
	for i, pair := range n.KubeletExtraArgs {
		arg := document.Object(document.String(pair.Name).Named("name"), document.String(pair.Value).Named("value"))
		if api == mapAPI {
			args.Kind, arg = document.Map, document.String(pair.Value).Named(pair.Name)
			if i > 0 && n.KubeletExtraArgs[i-1].Name == pair.Name {
				r.Add(cannotCarry(pair.Name, "kubeadm's "+mapAPI+" holds each name once, and this flag takes several arguments"))
			}
		}
		args.Children = append(args.Children, arg)
	}
	fields := document.Object().Named("nodeRegistration")
	if args.Children != nil {
		fields.Children = append(fields.Children, args)
	}
	if n.Taints != nil {
		list := document.Node{Kind: document.List, Key: "taints"}
		for _, t := range *n.Taints {
			list.Children = append(list.Children, document.Taint(syntax.Item{Key: t.Key, Value: t.Value, Effect: string(t.Effect)}))
		}
		fields.Children = append(fields.Children, list)
	}
	return document.Object(fields).YAML()
}

func readKubeadm(text, option string) ([]kubeletargs.Word, error) {
	if err := checkOption(option, "init", "join", mapAPI, listAPI); err != nil {
		return nil, err
	}
	return readRegistration(text, option, false)
}

func readClusterAPI(text, option string) ([]kubeletargs.Word, error) {
	if err := checkOption(option, "init", "join"); err != nil {
		return nil, err
	}
	return readRegistration(text, option, true)
}

// readRegistration reads a nodeRegistration alone, or wherever it stands in
// kubeadm's config file or Cluster API's objects.
func readRegistration(text, option string, limited bool) ([]kubeletargs.Word, error) {
	documents, err := document.ParseYAML([]byte(text))
	if err != nil {
		return nil, err
	}
	var r syntax.Report
	var first *NodeRegistration
	var at sources
	var firstLine int
	for _, doc := range documents {
		phase := strings.ToLower(strings.TrimSuffix(doc.Get("kind").Text, "Configuration"))
		findRegistrations(doc, phase, func(node document.Node, phase string) {
			if (option == "init" || option == "join") && (phase == "init" || phase == "join") && phase != option {
				return
			}
			n, sources := decodeRegistration(node, doc.Get("apiVersion").Text, &r)
			if first == nil {
				first, at, firstLine = &n, sources, node.Line
			} else if !reflect.DeepEqual(*first, n) {
				r.Add(kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: node.Source, Cause: "this nodeRegistration differs from that on line " +
					strconv.Itoa(firstLine) + "; choose one with the format's option, as in kubeadm=init or kubeadm=join"})
			}
		}, &r)
	}
	if first == nil {
		r.Add(kubeletargs.Problem{Code: kubeletargs.Unresolved, Cause: "there is no nodeRegistration, InitConfiguration or JoinConfiguration"})
		return nil, r.Err()
	}
	if limited {
		first.checkLimits(&r, at)
	}
	return first.words(&r, at), r.Err()
}

// findRegistrations calls found for each one under n. It is null in a
// configuration for init or join that has none.
func findRegistrations(n document.Node, phase string, found func(n document.Node, phase string), r *syntax.Report) {
	const key = "nodeRegistration"
	if n.Kind != document.Map {
		return
	}
	isConfig := n.Key == "" && (phase == "init" || phase == "join")
	for child := range n.Fields(r) {
		switch {
		case child.Key == key:
			found(child, phase)
			isConfig = false
		case syntax.Fold(child.Key) == syntax.Fold(key) || child.Key == "kubeletExtraArgs":
			r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: child.Source, Text: child.Key,
				Cause: "kubeadm ignores " + syntax.Quote(child.Key) + " here; kubeletExtraArgs belongs under " + key})
		case child.Key == "initConfiguration" || child.Key == "joinConfiguration":
			findRegistrations(child, child.Key[:len("init")], found, r)
		case child.Key == "spec" || child.Key == "template" || child.Key == "kubeadmConfigSpec":
			findRegistrations(child, phase, found, r)
		}
	}
	if isConfig {
		found(document.Node{Source: n.Source}, phase)
	}
}

func decodeRegistration(node document.Node, apiVersion string, r *syntax.Report) (n NodeRegistration, at sources) {
	var args, taints []kubeletargs.Source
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
						taints = append(taints, item.Source)
					}
				}
				n.Taints, at.taints = &list, field.Source
			}
		}
	}
	at.arg = func(i int) kubeletargs.Source { return args[i] }
	at.taint = func(i int) kubeletargs.Source { return taints[i] }
	return n, at
}

func decodeArgs(node document.Node, apiVersion string, r *syntax.Report) (pairs []flags.Pair, at []kubeletargs.Source) {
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
func stringFields(n document.Node, r *syntax.Report, names ...string) (map[string]string, bool) {
	if !n.Is(r, document.Map) {
		return nil, false
	}
	fields := map[string]string{}
	for field := range n.Fields(r, names...) {
		if text, ok := stringIn(field, r); ok {
			fields[field.Key] = text
		}
	}
	return fields, len(fields) == len(n.Children)
}
