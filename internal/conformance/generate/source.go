package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

var moduleFolders = map[string]string{}

// sourceText returns a file of a Kubernetes package, as a release has it.
func sourceText(r programs.Release, pkg, name string) string {
	return string(must(os.ReadFile(sourcePath(r, pkg, name))))
}

func sourcePath(r programs.Release, pkg, name string) string {
	parts := strings.SplitN(pkg, "/", 3)
	module := parts[0] + "/" + parts[1] + "@v0." + strings.TrimPrefix(r.Version, "1.")
	if parts[1] == "kubernetes" {
		module = "k8s.io/kubernetes@v" + r.Version
	}
	if moduleFolders[module] == "" {
		cmd := exec.Command("go", "mod", "download", "-json", module)
		cmd.Dir = os.TempDir() // outside the module, whose go.sum would grow
		var downloaded struct{ Dir string }
		check(json.Unmarshal(must(cmd.Output()), &downloaded))
		moduleFolders[module] = downloaded.Dir
	}
	return filepath.Join(moduleFolders[module], parts[2], name)
}

// A source is a parsed file of upstream.
type source struct {
	*ast.File
	release programs.Release
}

func parseSource(r programs.Release, pkg, name string) source {
	return source{must(parser.ParseFile(token.NewFileSet(), name, sourceText(r, pkg, name), 0)), r}
}

// function returns the bodies of the functions and methods that have the name.
func (s source) function(name string) ast.Node {
	var bodies ast.BlockStmt
	for _, decl := range s.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name == name {
			bodies.List = append(bodies.List, f.Body)
		}
	}
	if bodies.List == nil {
		log.Fatalf("%s has no function %s in package %s", s.release, name, s.Name)
	}
	return &bodies
}

// definition returns what a type's name stands for, or nil if the file does not declare it.
func (s source) definition(name string) ast.Expr {
	for _, spec := range all[*ast.TypeSpec](s.File) {
		if spec.Name.Name == name {
			return spec.Type
		}
	}
	return nil
}

// text returns the value of a string literal, or of a constant that the file declares. It is "" for anything else.
func (s source) text(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		return text
	case *ast.Ident:
		for _, spec := range all[*ast.ValueSpec](s.File) {
			if spec.Names[0].Name == e.Name && len(spec.Values) == 1 {
				return s.text(spec.Values[0])
			}
		}
	}
	return ""
}

// imported returns the types.go of the package that the file imports under the name.
func (s source) imported(name string) source {
	for _, spec := range s.Imports {
		pkg := must(strconv.Unquote(spec.Path.Value))
		if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && path.Base(pkg) == name {
			return parseSource(s.release, pkg, "types.go")
		}
	}
	log.Fatalf("%s does not import %s in package %s", s.release, name, s.Name)
	return s
}

// all returns the nodes of one type under root.
func all[T ast.Node](root ast.Node) []T {
	var found []T
	for n := range ast.Preorder(root) {
		if node, ok := n.(T); ok {
			found = append(found, node)
		}
	}
	return found
}

// selected returns "A.B" for the first expression like variable.A.B under root, or "".
func selected(root ast.Node, variable string) string {
	for _, outer := range all[*ast.SelectorExpr](root) {
		names, x := outer.Sel.Name, outer.X
		for inner, ok := x.(*ast.SelectorExpr); ok; inner, ok = x.(*ast.SelectorExpr) {
			names, x = inner.Sel.Name+"."+names, inner.X
		}
		if name, ok := x.(*ast.Ident); ok && name.Name == variable {
			return names
		}
	}
	return ""
}
