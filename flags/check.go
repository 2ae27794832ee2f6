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
	argv := make([]string, len(args))
	for i, arg := range args {
		argv[i] = arg.String()
	}
	return argv, nil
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
