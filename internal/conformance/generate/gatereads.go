package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

// ownCode holds the folders of k8s.io/kubernetes that are kubelet's own. Kubelet links much more, such as
// the validation of the API, and so accepts the gates of every other component.
var ownCode = []string{"cmd/kubelet", "pkg/kubelet", "pkg/volume", "pkg/credentialprovider", "pkg/probe"}

// gateReadTable lists the gates that kubelet's own code refers to.
func gateReadTable(releases []programs.Release) string {
	reads := map[string]span{}
	for _, r := range releases {
		log.Println("reading the source of", r, "for the gates that it uses")
		for _, name := range gatesReadBy(r) {
			s, isSeen := reads[name]
			if !isSeen {
				s.since = r.Minor
			}
			s.until = r.Minor
			reads[name] = s
		}
	}
	const doc = "holds the gates that kubelet's own code reads, in order of name."
	return table(doc, "GateReads", "GateRead", reads, func(name string, s span) string {
		return fmt.Sprintf("%q, %v", name, s)
	})
}

func gatesReadBy(r programs.Release) []string {
	// A constant's name is not always its gate's, as CPUCFSQuotaPeriod is not.
	features := parseSource(r, "k8s.io/kubernetes/pkg/features", "kube_features.go")
	var names []string
	for _, file := range ownFiles(r) {
		for _, constant := range featureConstants(file) {
			if name := features.text(ast.NewIdent(constant)); name != "" {
				constant = name
			}
			names = append(names, constant)
		}
	}
	if len(names) == 0 {
		log.Fatalf("the source of %s reads no gate", r)
	}
	return names
}

// ownFiles parses the files of ownCode, for every system, but for tests and their helpers.
func ownFiles(r programs.Release) []*ast.File {
	var files []*ast.File
	for _, folder := range ownCode {
		root := sourcePath(r, "k8s.io/kubernetes/"+folder, "")
		check(filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && strings.HasPrefix(entry.Name(), "test"):
				return fs.SkipDir
			case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
				files = append(files, must(parser.ParseFile(token.NewFileSet(), name, nil, 0)))
			}
			return nil
		}))
	}
	return files
}

// featureConstants returns the names that a file takes from the packages that declare gates.
func featureConstants(file *ast.File) []string {
	isFeatures := map[string]bool{}
	for _, spec := range file.Imports {
		pkg := must(strconv.Unquote(spec.Path.Value))
		name := path.Base(pkg)
		isOfBase := name == "features" && strings.HasPrefix(pkg, "k8s.io/component-base/")
		if !isOfBase && !strings.HasSuffix(pkg, "/pkg/features") {
			continue
		}
		if spec.Name != nil {
			name = spec.Name.Name
		}
		isFeatures[name] = true
	}
	isCalled := map[ast.Expr]bool{}
	for _, call := range all[*ast.CallExpr](file) {
		isCalled[call.Fun] = true
	}
	var names []string
	for _, selector := range all[*ast.SelectorExpr](file) {
		pkg, isName := selector.X.(*ast.Ident)
		// The parser gives an object to a variable, which may be called features too, and none to a package.
		if isName && pkg.Obj == nil && isFeatures[pkg.Name] && !isCalled[selector] {
			names = append(names, selector.Sel.Name)
		}
	}
	return names
}
