package scan

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A variable is what a script has last set a name to. The zero variable is unknown.
type variable struct {
	value   value
	isKnown bool
	setAt   syntax.Pos
}

// An outline is what a whole script may do to its variables, in whatever order it runs.
type outline struct {
	timesSet      map[string]int
	setInFunction map[string]bool
	functions     map[string]*syntax.FuncDecl

	lastSource      syntax.Pos // of the last command that runs text that we do not see
	functionSources bool       // some function has such a command
}

func outlineOf(file *syntax.File) outline {
	o := outline{timesSet: map[string]int{}, setInFunction: map[string]bool{}, functions: map[string]*syntax.FuncDecl{}}
	var functionEnd syntax.Pos
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			return true
		}
		inFunction := functionEnd.After(node.Pos())
		names := namesSetBy(node)
		switch node := node.(type) {
		case *syntax.FuncDecl:
			o.functions[node.Name.Value] = node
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
		for _, a := range node.Args {
			if a.Naked && a.Name != nil && makesLocal(node) {
				names = append(names, a.Name.Value)
			}
		}
	case *syntax.WordIter:
		names = append(names, node.Name.Value)
	case *syntax.ParamExp:
		if node.Param != nil && node.Exp != nil && (node.Exp.Op == syntax.AssignUnset || node.Exp.Op == syntax.AssignUnsetOrNull) {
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

// lookUp returns a variable, and whether a function or a sourced file may have changed it since it was set.
func (sh *script) lookUp(name string) (v variable, mayBeStale bool) {
	v, isOwn := sh.variables[name]
	if !isOwn && sh.outer != nil { // a function may run at any later time
		v = sh.outer[name]
		sh.hasDoubts = sh.hasDoubts || !v.isKnown && sh.timesSet[name] > 0 // it may be set by the time of the call
		isConstant := sh.timesSet[name] == 1 && !sh.lastSource.After(v.setAt) && !sh.functionSources
		return v, v.isKnown && !isConstant
	}
	sh.hasDoubts = sh.hasDoubts || !v.isKnown && sh.setInFunction[name]
	mayBeStale = sh.sourcedAt.After(v.setAt) || sh.calledAt.After(v.setAt) && sh.setInFunction[name]
	return v, v.isKnown && mayBeStale
}

// valueOfVariable returns the value of a variable, and whether that is known. If it may be
// stale, it is unknown, unless the script is being read for what is likely.
func (sh *script) valueOfVariable(name string) (v value, isKnown, mayBeStale bool) {
	found, mayBeStale := sh.lookUp(name)
	if !mayBeStale {
		return found.value, found.isKnown, false
	}
	sh.hasDoubts = true
	if sh.text.isGuess && found.value.String() != "" { // an empty value waits to be set
		return found.value, true, false
	}
	return nil, false, true
}

func (sh *script) assign(assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Name == nil || a.Naked {
			continue
		}
		v := variable{setAt: a.Pos()}
		switch {
		case a.Array != nil || a.Index != nil:
		case a.Append:
			v.value, v.isKnown, _ = sh.valueOfVariable(a.Name.Value)
			v.value = append(v.value, sh.expand(a.Value)...)
		default:
			v.value, v.isKnown = sh.expand(a.Value), true
		}
		sh.assigned = append(sh.assigned, a.Name.Value)
		sh.variables[a.Name.Value] = v
	}
}

// forget makes the variables unknown.
func (sh *script) forget(names []string) {
	for _, name := range names {
		sh.variables[name] = variable{}
	}
}

// noteEffects records what a simple command may do to variables, apart from its assignments.
func (sh *script) noteEffects(command syntax.Command) {
	syntax.Walk(command, func(node syntax.Node) bool {
		sh.forget(namesSetBy(node))
		return true
	})
	call, isCall := command.(*syntax.CallExpr)
	if !isCall {
		return
	}
	// A function may also be the argument of another, as in "retry configure".
	callsFunction := slices.ContainsFunc(call.Args, func(w *syntax.Word) bool { return sh.functions[w.Lit()] != nil })
	if callsFunction {
		sh.readCalled(call)
		sh.calledAt = call.End()
	}
	if sources(call) || callsFunction && sh.functionSources {
		sh.sourcedAt = call.End()
	}
}

// A scope is what is known of variables at one point of a script or of a function.
type scope struct {
	variables map[string]variable
	outer     map[string]variable // within a function, the variables around it
	assigned  []string            // the names of those set so far, but for those of branches that have ended

	calledAt, sourcedAt syntax.Pos // the last call of a function, and the last text that was run unseen
}
