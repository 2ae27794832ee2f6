package main

import (
	"go/ast"
	"log"
	"reflect"
	"strconv"
	"strings"
)

// ownReaders holds the types that read their own JSON, with the catalogue's name for each.
var ownReaders = map[string]string{
	"Duration":           "Duration",
	"TimeOrMetaDuration": "TimeOrMetaDuration",
	"Quantity":           "Quantity",
	"QuantityValue":      "Quantity",
	"Time":               "Time",
}

// A member is a field of a structure that is an item of a list.
type member struct{ of, name, kind string }

// A goType is a type with its names resolved.
type goType struct {
	name      string // as the catalogue writes it
	pointer   bool
	structure *ast.StructType
	in        source // where the structure is declared
}

// A typeReader flattens upstream's types into fields.
type typeReader struct{ members []member }

func (t *typeReader) resolve(in source, e ast.Expr) goType {
	switch e := e.(type) {
	case *ast.StarExpr:
		target := t.resolve(in, e.X)
		target.pointer = true
		return target
	case *ast.MapType:
		return goType{name: "map[string]" + t.resolve(in, e.Value).name}
	case *ast.ArrayType:
		item := t.resolve(in, e.Elt)
		if item.structure != nil {
			for _, f := range t.flatten(item, "", "") {
				t.members = append(t.members, member{of: item.name, name: f.path, kind: f.kind})
			}
		}
		return goType{name: "[]" + item.name}
	case *ast.SelectorExpr:
		if name := ownReaders[e.Sel.Name]; name != "" {
			return goType{name: name}
		}
		return t.resolve(in.imported(e.X.(*ast.Ident).Name), e.Sel)
	case *ast.Ident:
		if name := ownReaders[e.Name]; name != "" {
			return goType{name: name}
		}
		switch definition := in.definition(e.Name).(type) {
		case nil:
			if ast.IsExported(e.Name) {
				log.Fatalf("%s does not declare %s in types.go", in.release, e.Name)
			}
			return goType{name: e.Name}
		case *ast.StructType:
			return goType{name: e.Name, structure: definition, in: in}
		default:
			return t.resolve(in, definition)
		}
	}
	log.Fatalf("%s has a field of an unknown shape, %T", in.release, e)
	return goType{}
}

// flatten returns the fields of a structure, with those of the structures within it in their place.
func (t *typeReader) flatten(of goType, path, goPath string) []*fieldFacts {
	var fields []*fieldFacts
	for _, f := range of.structure.Fields.List {
		if f.Names == nil {
			if name, ok := f.Type.(*ast.Ident); ok { // and not metav1.TypeMeta, which holds apiVersion and kind
				fields = append(fields, t.flatten(t.resolve(of.in, name), path, goPath)...)
			}
			continue
		}
		tag := reflect.StructTag(must(strconv.Unquote(f.Tag.Value))).Get("json")
		name, options, _ := strings.Cut(tag, ",")
		inner := t.resolve(of.in, f.Type)
		if inner.structure != nil {
			fields = append(fields, t.flatten(inner, path+name+".", goPath+f.Names[0].Name+".")...)
			continue
		}
		fields = append(fields, &fieldFacts{
			path:    path + name,
			goPath:  goPath + f.Names[0].Name,
			kind:    inner.name,
			pointer: inner.pointer,
			// To encoding/json, no structure is empty.
			omitted: options == "omitempty" && !inner.pointer && ownReaders[inner.name] == "",
		})
	}
	return fields
}
