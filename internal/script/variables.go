package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A variable is what a script has last set a name to. The zero variable is unknown.
type variable struct {
	value   source.Value
	isKnown bool
	setAt   syntax.Pos
}

// A scope is what is known of variables at one point of a script or of a function.
type scope struct {
	variables map[string]variable
	outer     map[string]variable // within a function, the variables around it
	assigned  []string            // the names of those set so far, but for those of branches that have ended

	calledAt, sourcedAt syntax.Pos // the last call of a function, and the last text that was run unseen
}

// lookUp returns the value of a variable, and whether that is known.
func (r *reader) lookUp(name string) (source.Value, bool) {
	v, _ := r.find(name)
	if !v.isKnown || r.isStale(name) {
		return nil, false
	}
	return v.value, true
}

// find returns what a variable was last set to, and whether that was outside the function that is being read.
func (r *reader) find(name string) (v variable, isOuter bool) {
	if v, isOwn := r.variables[name]; isOwn || r.outer == nil {
		return v, false
	}
	return r.outer[name], true
}

// isStale reports whether a variable was given a value that a function or a sourced file may have changed since.
func (r *reader) isStale(name string) bool {
	v, isOuter := r.find(name)
	switch {
	case !v.isKnown:
		return false
	case isOuter: // a function may run at any later time
		return r.timesSet[name] > 1 || r.lastSource.After(v.setAt) || r.functionSources
	}
	return r.sourcedAt.After(v.setAt) || r.calledAt.After(v.setAt) && r.setInFunction[name]
}

func (r *reader) assign(assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Name == nil || a.Naked {
			continue
		}
		v := variable{setAt: a.Pos()}
		switch {
		case a.Array != nil || a.Index != nil:
		case a.Append:
			v.value, v.isKnown = r.lookUp(a.Name.Value)
			v.value = append(v.value, r.assignedBy(a)...)
		default:
			v.value = r.assignedBy(a)
			v.isKnown = !r.mayKeepOld(a, v.value)
		}
		r.assigned = append(r.assigned, a.Name.Value)
		r.variables[a.Name.Value] = v
	}
}

// mayKeepOld reports whether an assignment drops a variable's value, and a template may leave that assignment out.
func (r *reader) mayKeepOld(a *syntax.Assign, value source.Value) bool {
	old, _ := r.find(a.Name.Value)
	if !old.setAt.IsValid() || !r.text.HasDirectiveBetween(int(old.setAt.Line()), lineOf(a)) {
		return false
	}
	return !old.isKnown || !strings.Contains(value.String(), old.value.String())
}

// assignedBy returns the value of an assignment, whose pieces remember it.
func (r *reader) assignedBy(a *syntax.Assign) source.Value {
	v := r.expand(a.Value)
	for i := range v {
		if v[i].Assigned == (source.Span{}) {
			v[i].Assigned = spanOf(a)
		}
	}
	return v
}

// forget makes the variables unknown.
func (r *reader) forget(names []string) {
	for _, name := range names {
		r.variables[name] = variable{}
	}
}

// noteEffects records what a simple command may do to variables, apart from its assignments.
func (r *reader) noteEffects(command syntax.Command) {
	syntax.Walk(command, func(node syntax.Node) bool {
		r.forget(namesSetBy(node))
		return true
	})
	call, isCall := command.(*syntax.CallExpr)
	if !isCall {
		return
	}
	// A function may also be the argument of another, as in "retry configure".
	callsFunction := slices.ContainsFunc(call.Args, func(w *syntax.Word) bool { return r.isFunction[w.Lit()] })
	if callsFunction {
		r.calledAt = call.End()
	}
	if sources(call) || callsFunction && r.functionSources {
		r.sourcedAt = call.End()
	}
}
