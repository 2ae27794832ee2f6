package flags

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Check returns what the target's kubelet would refuse in s, at start-up or
// later, together with warnings. The set is judged over kubelet's defaults. What
// depends on the machine, such as whether a file or a CPU exists, is not judged.
//
// To return the result as an error, write s.Check(t).Err(). The list itself also
// compiles as an error, but as one that is never nil.
func (s Set) Check(t Target) kubeletargs.Problems {
	return check.Run(check.Input{Flags: s.inner(), Target: check.Target(t)})
}

// Forgive applies the target's waivers to the errors of reading s. It is for an
// installer that must not stop a node that runs today, and waives [kubeletargs.Strictness].
//
// Each waived error becomes a warning, which [Set.Check] still lists. If no other
// error remains the result has not failed, so [Set.Labels], [Diff] and the like give
// what kubelet would make of the input. Otherwise those errors are returned.
func (s Set) Forgive(t Target) (Set, error) {
	return finish(check.Target(t).Forgiven(s.inner()))
}

// args returns the canonical arguments of a set in which the check finds no error.
func (s Set) args(t Target) ([]setting.Arg, error) {
	if err := check.Errors(s.inner(), check.Target(t)); err != nil {
		return nil, err
	}
	return s.inner().Args(), nil
}

// Argv returns the canonical arguments, without the program's name: --name=value,
// in order of name. It refuses a set in which [Set.Check] finds an error.
func (s Set) Argv(t Target) ([]string, error) {
	args, err := s.args(t)
	if err != nil {
		return nil, err
	}
	return setting.Argv(args), nil
}

// Pairs returns the canonical arguments as names and values, from which [FromPairs]
// makes the set again. It refuses a set in which [Set.Check] finds an error, or that
// has an unknown flag with no value.
func (s Set) Pairs(t Target) ([]Pair, error) {
	args, err := s.args(t)
	if err != nil {
		return nil, err
	}
	pairs := make([]Pair, len(args))
	for i, arg := range args {
		if arg.Bare {
			return nil, report.Fail(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Flag: arg.Name,
				Cause: "the flag has no value, which a pair cannot say"})
		}
		pairs[i] = Pair{Name: arg.Name, Value: arg.Value.String()}
	}
	return pairs, nil
}
