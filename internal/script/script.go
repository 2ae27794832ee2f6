// Package script reads a shell script as the calls that it makes and the files that it writes.
//
// A script is never run, and nothing is guessed. A variable is known only where an assignment
// that always runs has given it a value, and nothing can have changed that since. Every other
// expansion is a placeholder.
package script

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Read returns what a script does. Each call has the values of the named variables, where they are known.
func Read(t source.Text, variables []string) (source.Script, error) {
	if err := report.CheckSize(len(t.Content)); err != nil {
		return source.Script{}, err
	}
	file, err := parse(t)
	if err != nil {
		return source.Script{}, err
	}
	r := reader{
		text:    t,
		wanted:  variables,
		outline: outlineOf(file),
		scope:   scope{variables: map[string]variable{}},
		pipes:   map[*syntax.Stmt]*syntax.Stmt{},
	}
	for _, statement := range file.Stmts {
		r.statement(statement)
	}
	return r.script, nil
}

func parse(t source.Text) (*syntax.File, error) {
	file, err := syntax.NewParser().Parse(shallow{strings.NewReader(asUTF8(t.Content))}, "")
	if errors.Is(err, errTooDeep) || err == nil && isTooDeep(file) {
		t.Exceed(1)
		return nil, errTooDeep
	}
	var fault syntax.ParseError
	if errors.As(err, &fault) { // whose own words quote the script
		const cause = "the script is not valid Bash; a quote or bracket that opens here may not be closed"
		return nil, report.Fail(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: t.At(int(fault.Pos.Line())), Cause: cause})
	}
	return file, err
}

// A reader goes through a script's statements in order.
type reader struct {
	text   source.Text
	wanted []string
	outline
	scope
	pipes  map[*syntax.Stmt]*syntax.Stmt // the statement that reads each one's output
	script source.Script
}

func (r *reader) statement(statement *syntax.Stmt) {
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		if len(command.Args) == 0 {
			r.assign(command.Assigns)
		}
		r.call(command, statement)
		r.noteEffects(command)
	case *syntax.DeclClause:
		r.assign(command.Args)
		r.noteEffects(command)
	case *syntax.FuncDecl:
		r.function(command)
	case nil:
	default:
		r.compound(command)
	}
}

// function reads a function's body, which has no effect where it stands.
func (r *reader) function(function *syntax.FuncDecl) {
	around := r.scope
	r.scope = scope{variables: map[string]variable{}, outer: around.outer}
	if r.outer == nil {
		r.outer = around.variables
	}
	r.statement(function.Body)
	r.scope = around
}

// compound reads the statements within a condition, a loop or a pipeline. What one assigns
// is known to those after it in its branch, and unknown in the other branches and in the end.
func (r *reader) compound(command syntax.Command) {
	before := len(r.assigned)
	endBranch := func() {
		r.forget(r.assigned[before:])
		r.assigned = r.assigned[:before]
	}
	syntax.Walk(command, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.CaseItem: // an else is an IfClause too
			endBranch()
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe {
				r.pipes[lastOf(node.X)] = node.Y
			}
		case *syntax.Stmt:
			r.statement(node)
			return false
		}
		r.forget(namesSetBy(node))
		return true
	})
	endBranch()
}

// lastOf returns the last statement of a pipeline, or else the statement.
func lastOf(statement *syntax.Stmt) *syntax.Stmt {
	if pipe, isPipe := statement.Cmd.(*syntax.BinaryCmd); isPipe && pipe.Op == syntax.Pipe {
		return lastOf(pipe.Y)
	}
	return statement
}

// call records a simple command, and what it writes.
func (r *reader) call(command *syntax.CallExpr, statement *syntax.Stmt) {
	call := source.Call{Typed: spanOf(command), HasBlank: hasBlank(statement.Redirs)}
	for _, word := range command.Args {
		call.Args = append(call.Args, r.expand(word).Split()...)
	}
	if len(call.Args) == 0 {
		return
	}
	call.Env = r.environment(command)
	r.script.Calls = append(r.script.Calls, call)
	r.script.Writes = append(r.script.Writes, r.writes(call, statement)...)
}

// hasBlank reports whether the file of a redirection from "<" ends in the ">" of the next.
func hasBlank(redirects []*syntax.Redirect) bool {
	for i := 1; i < len(redirects); i++ {
		opening, closing := redirects[i-1], redirects[i]
		if opening.Op == syntax.RdrIn && closing.Op == syntax.RdrOut && opening.End() == closing.OpPos {
			return true
		}
	}
	return false
}

// environment returns the values that the wanted variables have for a command.
func (r *reader) environment(command *syntax.CallExpr) map[string]source.Value {
	var env map[string]source.Value
	for _, name := range r.wanted {
		v, isKnown := r.lookUp(name)
		for _, a := range command.Assigns {
			if a.Name != nil && a.Name.Value == name {
				v, isKnown = r.expand(a.Value), true
			}
		}
		if isKnown {
			if env == nil {
				env = map[string]source.Value{}
			}
			env[name] = v
		}
	}
	return env
}

func spanOf(node syntax.Node) source.Span {
	return source.Span{Start: int(node.Pos().Offset()), End: int(node.End().Offset())}
}

func lineOf(node syntax.Node) int { return int(node.Pos().Line()) }
