package scan

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// readFunction reads a function's body, which has no effect where it stands.
func (sh *script) readFunction(function *syntax.FuncDecl) {
	if sh.declared[function] { // within another, which is now being called
		return
	}
	sh.declared[function] = true
	around := sh.scope
	sh.scope = scope{variables: map[string]variable{}, outer: around.outer}
	if sh.outer == nil {
		sh.outer = around.variables
	}
	sh.readStatement(function.Body)
	sh.scope = around
}

// readCalled reads each function that a command is the first to call, as if its body stood
// there. It does so only while the script is read for what is likely, since the body may return early.
func (sh *script) readCalled(call *syntax.CallExpr) {
	isDeclaring := sh.outer != nil                       // a function, which does not run yet
	isProgram := sh.functions[call.Args[0].Lit()] == nil // as in "systemctl start", beside a function "start"
	if !sh.text.isGuess || isDeclaring || isProgram {
		return
	}
	var body []*syntax.Stmt
	locals := slices.Clone(call.Assigns) // which get their values back when the call ends
	for _, word := range call.Args {
		if function := sh.functions[word.Lit()]; function != nil && !sh.called[function] {
			sh.called[function] = true
			body = append(body, statementsOf(function)...)
			locals = append(locals, localsOf(function)...)
		}
	}
	before := map[string]variable{}
	for _, local := range locals {
		if local.Name != nil {
			before[local.Name.Value] = sh.variables[local.Name.Value]
		}
	}

	outer := len(sh.assigned)
	sh.assign(call.Assigns)
	for _, statement := range body {
		sh.readStatement(statement)
	}
	maps.Copy(sh.variables, before)
	lasting := slices.DeleteFunc(sh.assigned[outer:], func(name string) bool {
		_, isLocal := before[name]
		return isLocal
	})
	sh.assigned = sh.assigned[:outer+len(lasting)]
}

func statementsOf(function *syntax.FuncDecl) []*syntax.Stmt {
	if block, isBlock := function.Body.Cmd.(*syntax.Block); isBlock {
		return block.Stmts
	}
	return []*syntax.Stmt{function.Body}
}

// localsOf returns a function's declarations of its own variables.
func localsOf(function *syntax.FuncDecl) (locals []*syntax.Assign) {
	syntax.Walk(function.Body, func(node syntax.Node) bool {
		if clause, isClause := node.(*syntax.DeclClause); isClause && makesLocal(clause) {
			locals = append(locals, clause.Args...)
		}
		_, isOtherFunction := node.(*syntax.FuncDecl)
		return !isOtherFunction
	})
	return locals
}

// makesLocal reports whether a declaration gives a function variables of its own.
func makesLocal(clause *syntax.DeclClause) bool {
	return clause.Variant.Value != "export" && clause.Variant.Value != "readonly"
}
