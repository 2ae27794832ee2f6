package formats

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
)

// Render returns the text that gives the target's kubelet exactly the set, together with
// any warnings, which come beside an error too. It refuses what that kubelet would refuse,
// and what the format cannot carry. So it is also the call with which a webhook validates.
func (f Format) Render(s flags.Set, t flags.Target) (text string, warnings kubeletargs.Problems, err error) {
	return Template{set: opaque.Open(s)}.Render(f, t)
}

// Render returns the text that gives the target's kubelet exactly the template, together
// with any warnings, which come beside an error too. It refuses what that kubelet would
// refuse whatever is filled in, and what the format cannot carry.
func (t Template) Render(f Format, target flags.Target) (text string, warnings kubeletargs.Problems, err error) {
	if warnings, err = f.judge(opaque.As[flags.Set](t.set), target); err != nil {
		return "", warnings, err
	}
	text, err = t.Encode(f, target)
	return text, warnings, err
}

// judge returns the problems of the set on f's route, with the warnings apart from the errors.
func (f Format) judge(s flags.Set, t flags.Target) (warnings kubeletargs.Problems, err error) {
	problems := f.problemsOf(s, t)
	for _, p := range problems {
		if p.Warning {
			warnings = append(warnings, p)
		}
	}
	return warnings, problems.Err()
}
