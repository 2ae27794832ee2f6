package scan

import "mvdan.cc/sh/v3/syntax"

// A use says how a whole script sets one variable.
type use struct {
	isConstant bool // it is set once, outside any function, and nothing after that may change it
	byFunction bool // some function sets it, whenever that may be called
}

// usesOf finds how a script sets each of its variables.
func usesOf(file *syntax.File) map[string]use {
	uses := map[string]use{}
	var constants []string
	var functionEnd syntax.Pos
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.End().After(functionEnd) {
				functionEnd = node.End()
			}
		case *syntax.DeclClause:
			return node.Variant.Value != "local"
		case *syntax.CallExpr:
			if runsOtherText(node) {
				for _, name := range constants {
					uses[name] = use{byFunction: uses[name].byFunction}
				}
				constants = nil
			}
		case *syntax.Assign:
			if node.Name == nil || node.Naked {
				break
			}
			earlier, isRepeat := uses[node.Name.Value]
			inFunction := functionEnd.After(node.Pos())
			uses[node.Name.Value] = use{isConstant: !isRepeat && !inFunction, byFunction: earlier.byFunction || inFunction}
			constants = append(constants, node.Name.Value)
		}
		return true
	})
	return uses
}

// runsOtherText reports whether a command has the shell run text that we do not see, which may set any variable.
func runsOtherText(call *syntax.CallExpr) bool {
	if len(call.Args) == 0 {
		return false
	}
	program := call.Args[0].Lit()
	return program == "." || program == "source" || program == "eval"
}

// variable returns the value of a variable, if that is known where the script is being read.
func (sh *script) variable(name string) (v value, isKnown bool) {
	inFunction := sh.outer != nil
	switch u := sh.uses[name]; {
	case inFunction && u.isConstant && sh.variables[name] == nil:
		v, isKnown = sh.outer[name]
	case inFunction || !u.byFunction:
		v, isKnown = sh.variables[name]
	}
	return v, isKnown
}

// readFunction reads a function's body, which may run at any later time.
func (sh *script) readFunction(function *syntax.FuncDecl) {
	variables, outer, assigned := sh.variables, sh.outer, len(sh.assigned)
	if outer == nil {
		sh.outer = variables
	}
	sh.variables = map[string]value{}
	sh.readStatement(function.Body)
	sh.variables, sh.outer, sh.assigned = variables, outer, sh.assigned[:assigned]
}

func (sh *script) assign(assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Name == nil || a.Naked {
			continue
		}
		sh.assigned = append(sh.assigned, a.Name.Value)
		old, isKnown := sh.variable(a.Name.Value)
		switch {
		case a.Array != nil || a.Index != nil || a.Append && !isKnown:
			delete(sh.variables, a.Name.Value)
		case a.Append:
			sh.variables[a.Name.Value] = append(old, sh.expand(a.Value)...)
		default:
			sh.variables[a.Name.Value] = sh.expand(a.Value)
		}
	}
}
