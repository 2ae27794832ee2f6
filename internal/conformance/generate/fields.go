package main

import (
	"go/ast"
	"log"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

const configPackage = "k8s.io/kubernetes/pkg/kubelet/apis/config"

// fieldFacts describes a config field in one release.
type fieldFacts struct {
	path, goPath, kind string
	value, gate        string // the default, and the feature gate that it needs
	internal           string
	flag               string

	pointer, omitted, relative, fileChanges, reset, besideFlag bool

	feedsDefault bool // another field's default is copied from it
}

// zeroIsDefault reports whether a zero in a file gives another value. Go cannot
// tell a zero from a missing field, unless it has a pointer, a list or a map.
func (f *fieldFacts) zeroIsDefault() bool {
	canBeNil := f.pointer || strings.Contains(f.kind, "[")
	return !canBeNil && !slices.Contains([]string{"", "0", "0s", "false"}, f.value)
}

func (f *fieldFacts) facts() string {
	var t traits
	t.addIf(f.zeroIsDefault(), "ZeroIsDefault")
	t.addIf(f.relative, "RelativeToFile")
	t.addIf(f.pointer, "Pointer")
	t.addIf(f.omitted, "OmittedIfZero")
	t.addIf(f.fileChanges, "FileChanges")
	t.addIf(f.reset, "Reset")
	t.addIf(f.besideFlag, "BesideFlag")
	return keyed("Type", f.kind) + keyed("Default", f.value) + t.keyed() +
		keyed("Gate", f.gate) + keyed("Internal", f.internal)
}

// A fieldSet holds the fields of one release.
type fieldSet []*fieldFacts

// byGoPath returns the field that a Go expression such as FlushFrequency.Duration selects or reaches into.
func (fields fieldSet) byGoPath(goPath string) *fieldFacts {
	for _, f := range fields {
		if goPath == f.goPath || strings.HasPrefix(goPath, f.goPath+".") {
			return f
		}
	}
	return nil
}

// fieldsOf returns a release's fields, and those of the items of its lists.
func fieldsOf(r programs.Release, flags map[string]*flagFacts) (fieldSet, []member) {
	var types typeReader
	root := types.resolve(parseSource(r, "k8s.io/kubelet/config/v1beta1", "types.go"), ast.NewIdent("KubeletConfiguration"))
	fields := fieldSet(types.flatten(root, "", ""))

	options := parseSource(r, "k8s.io/kubernetes/cmd/kubelet/app/options", "options.go")
	logging := parseSource(r, "k8s.io/component-base/logs/api/v1", "options.go")
	fields.bindFlags(options, "AddKubeletConfigFlags", "c", "", flags)
	fields.bindFlags(logging, "addFlags", "c", "Logging.", flags)
	fields.bindFlags(options, "AddFlags", "f", "", flags)

	paths := parseSource(r, configPackage, "helpers.go").function("KubeletConfigurationPathRefs")
	for _, address := range all[*ast.UnaryExpr](paths) {
		fields.byGoPath(selected(address, "kc")).relative = true
	}
	defaults := parseSource(r, configPackage+"/v1beta1", "defaults.go")
	fields.readDefaulting(defaults.function("SetDefaults_KubeletConfiguration"))
	fields.askDefaults(r, flags)
	return fields, types.members
}

// bindFlags pairs fields with flags, by calls such as fs.Int32Var(&c.MaxPods, "max-pods", c.MaxPods, usage).
func (fields fieldSet) bindFlags(in source, function, variable, prefix string, flags map[string]*flagFacts) {
	for _, call := range all[*ast.CallExpr](in.function(function)) {
		if len(call.Args) < 3 {
			continue
		}
		name := in.text(call.Args[1])
		if flags[name] == nil {
			continue
		}
		f := fields.byGoPath(prefix + selected(call.Args[0], variable))
		// The variable f holds the flags that are no part of the configuration, though one may have a namesake there.
		ownVariable := variable == "f"
		if f == nil && !ownVariable {
			log.Fatalf("--%s sets no field that is known", name)
		}
		if f == nil {
			continue
		}
		f.flag = name
		f.besideFlag = ownVariable
		// Kubelet defines the flags again after it has read the files, which stores a constant default in the field.
		initial, isName := call.Args[2].(*ast.Ident)
		f.reset = !ownVariable && len(call.Args) == 4 && isName && initial.Name == "false"
	}
}

// readDefaulting finds the defaults that depend on a feature gate or on another field.
func (fields fieldSet) readDefaulting(body ast.Node) {
	for _, assignment := range all[*ast.AssignStmt](body) {
		if f := fields.byGoPath(selected(assignment.Rhs[0], "obj")); f != nil && selected(assignment.Lhs[0], "obj") != "" {
			f.feedsDefault = true
		}
	}
	for _, branch := range all[*ast.IfStmt](body) {
		if gate := selected(branch.Cond, "features"); gate != "" {
			for _, assignment := range all[*ast.AssignStmt](branch.Body) {
				fields.byGoPath(selected(assignment.Lhs[0], "obj")).gate = gate
			}
		}
	}
}
