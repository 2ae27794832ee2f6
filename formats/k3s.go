package formats

import (
	"strings"
	"unicode"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const (
	labelsFlag = "node-labels"
	taintsFlag = "register-with-taints"
)

// k3sKeys holds the keys of a config file, and the flag that k3s makes of each.
var k3sKeys = [...]struct{ key, flag string }{
	{key: installer.K3sLabels, flag: labelsFlag},
	{key: installer.K3sTaints, flag: taintsFlag},
	{key: installer.K3sArgs},
}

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
		case strings.TrimRightFunc(value, unicode.IsSpace) != value:
			r.Add(cannotCarry(name, "k3s would trim the blank at the end of the value"))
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
