package formats

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/units"
)

// This file is about the variables that end a template, and stand for more flags.

// cutMore returns the arguments without the words $NAME at their end, and those names.
func cutMore(argv []string) (rest, names []string) {
	end := len(argv)
	for ; end > 0; end-- {
		name, isVariable := units.SplitVariable(argv[end-1])
		isValue := end > 1 && setting.AwaitsValue(argv[end-2])
		if !isVariable || isValue {
			break
		}
		names = append(names, name)
	}
	slices.Reverse(names)
	return argv[:end], names
}

// mergeMore returns the variables of two layers. One that both have takes its place in the upper.
func mergeMore(lower, upper []string) []string {
	isInUpper := func(name string) bool { return slices.Contains(upper, name) }
	return append(slices.DeleteFunc(slices.Clone(lower), isInUpper), upper...)
}

// target returns the target as it holds for t, whose variables may give any flag that it lacks.
func (t Template) target(target flags.Target) check.Target {
	target.Partial = target.Partial || len(t.more) > 0
	return check.Target(target)
}

// checkMore refuses t's variables on a route that cannot make arguments of them.
func (t Template) checkMore(row installer.Format, r *report.Report) {
	if len(t.more) > 0 && row.ParseTemplate == nil {
		cause := "$" + report.Clip(t.more[0]) + " stands for more flags, which the format " + row.Name + " cannot carry"
		r.Add(installer.CannotCarry("", cause+"; only "+string(ExecStart)+" and "+string(Windows)+" can"))
	}
}

// bracedMore returns the name in a last argument such as ${KUBELET_EXTRA_ARGS}, and whether there is one that is no flag's value.
func bracedMore(argv []string) (name string, found bool) {
	last := len(argv) - 1
	if last < 0 || last > 0 && setting.AwaitsValue(argv[last-1]) {
		return "", false
	}
	return units.WholeVariable(argv[last])
}
