package kubeletargs_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// exportsThatCanFail returns the name of each exported function and method of the public packages
// that returns a set, a template, a list or problems, be it alone or within another type.
func exportsThatCanFail(t *testing.T) (names []string) {
	api := readPublicAPI(t)
	for name, function := range api.functions {
		if api.holdsFailure(function, nil) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Every error is a list of problems.
var typesThatCanFail = []string{
	"flags.Set", "formats.Template", "labels.List", "taints.List", "sysctls.List", "kubeletargs.Problem", "error",
}

// A publicAPI holds the results of each function and the definition of each type, by names such as flags.Set.
type publicAPI struct{ functions, types map[string]syntax }

// A syntax is a piece of source, and the package whose names it uses.
type syntax struct {
	pkg  string
	node ast.Node
}

func readPublicAPI(t *testing.T) publicAPI {
	api := publicAPI{functions: map[string]syntax{}, types: map[string]syntax{}}
	private := []string{".git", "internal", "cmd", "examples", "testdata"}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(private, entry.Name()):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil {
			api.add(file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func (api publicAPI) add(file *ast.File) {
	pkg := file.Name.Name
	ast.FileExports(file)
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			api.types[pkg+"."+node.Name.Name] = syntax{pkg, node.Type}
		case *ast.FuncDecl:
			name := node.Name.Name
			if node.Recv != nil {
				name = receiverOf(node) + "." + name
			}
			if ast.IsExported(name) && node.Type.Results != nil {
				api.functions[pkg+"."+name] = syntax{pkg, node.Type.Results}
			}
		}
	}
}

func receiverOf(method *ast.FuncDecl) string {
	for node := range ast.Preorder(method.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// holdsFailure reports whether the source names a type that can fail, or one that has such a type
// within it. The enclosing types are not looked at again.
func (api publicAPI) holdsFailure(s syntax, enclosing []string) bool {
	return slices.ContainsFunc(s.typeNames(), func(name string) bool {
		if slices.Contains(typesThatCanFail, name) {
			return true
		}
		definition, isOurs := api.types[name]
		return isOurs && !slices.Contains(enclosing, name) && api.holdsFailure(definition, append(enclosing, name))
	})
}

// typeNames returns the name of each type in the source, with its package if it is exported.
func (s syntax) typeNames() (names []string) {
	ast.Inspect(s.node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field: // whose own name is no type
			names = append(names, syntax{s.pkg, node.Type}.typeNames()...)
		case *ast.SelectorExpr:
			names = append(names, node.X.(*ast.Ident).Name+"."+node.Sel.Name)
		case *ast.Ident:
			if node.IsExported() {
				names = append(names, s.pkg+"."+node.Name)
			} else {
				names = append(names, node.Name)
			}
		default:
			return true
		}
		return false
	})
	return names
}
