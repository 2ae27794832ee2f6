package script

import "mvdan.cc/sh/v3/syntax"

// An outline is what a whole script may do to its variables, in whatever order it runs.
type outline struct {
	timesSet      map[string]int
	setInFunction map[string]bool
	isFunction    map[string]bool

	lastSource      syntax.Pos // of the last command that runs text that we do not see
	functionSources bool       // some function has such a command
}

func outlineOf(file *syntax.File) outline {
	o := outline{timesSet: map[string]int{}, setInFunction: map[string]bool{}, isFunction: map[string]bool{}}
	var functionEnd syntax.Pos
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			return true
		}
		inFunction := functionEnd.IsValid() && functionEnd.After(node.Pos())
		names := namesSetBy(node)
		switch node := node.(type) {
		case *syntax.FuncDecl:
			o.isFunction[node.Name.Value] = true
			if !inFunction {
				functionEnd = node.End()
			}
		case *syntax.Assign:
			if node.Name != nil && !node.Naked {
				names = []string{node.Name.Value}
			}
		case *syntax.CallExpr:
			if sources(node) {
				o.lastSource = node.Pos()
				o.functionSources = o.functionSources || inFunction
			}
		}
		for _, name := range names {
			o.timesSet[name]++
			o.setInFunction[name] = o.setInFunction[name] || inFunction
		}
		return true
	})
	return o
}

// sources reports whether a command has the shell run text that we do not see, which may set any variable.
func sources(call *syntax.CallExpr) bool {
	for _, word := range call.Args {
		if program := word.Lit(); program != "builtin" && program != "command" {
			return program == "." || program == "source" || program == "eval"
		}
	}
	return false
}

// namesSetBy returns the variables that a node may set, in any other way than by an assignment.
func namesSetBy(node syntax.Node) (names []string) {
	switch node := node.(type) {
	case *syntax.CallExpr: // read, unset, printf -v and many a function take a variable's name
		for _, word := range node.Args {
			names = append(names, word.Lit())
		}
	case *syntax.DeclClause:
		makesLocal := node.Variant.Value != "export" && node.Variant.Value != "readonly"
		for _, a := range node.Args {
			if a.Naked && a.Name != nil && makesLocal {
				names = append(names, a.Name.Value)
			}
		}
	case *syntax.WordIter:
		names = append(names, node.Name.Value)
	case *syntax.ParamExp:
		assigns := node.Exp != nil && (node.Exp.Op == syntax.AssignUnset || node.Exp.Op == syntax.AssignUnsetOrNull)
		if node.Param != nil && assigns {
			names = append(names, node.Param.Value)
		}
	case *syntax.BinaryArithm:
		names = append(names, operandName(node.X))
	case *syntax.UnaryArithm:
		names = append(names, operandName(node.X))
	}
	return names
}

func operandName(operand syntax.ArithmExpr) string {
	if word, isWord := operand.(*syntax.Word); isWord {
		return word.Lit()
	}
	return ""
}
