package formats

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Render checks the set for the format and the target, and returns the text of
// [Format.Encode] together with the warnings. They are returned beside an error too.
func (f Format) Render(s flags.Set, t flags.Target) (text string, warnings kubeletargs.Problems, err error) {
	return Template{set: setting.Set(s)}.Render(f, t)
}

// Render checks the template for the format and the target, and returns the text of
// [Template.Encode] together with the warnings. They are returned beside an error too.
func (t Template) Render(f Format, target flags.Target) (text string, warnings kubeletargs.Problems, err error) {
	if warnings, err = f.judge(flags.Set(t.set), target); err != nil {
		return "", warnings, err
	}
	text, err = t.Encode(f, target)
	return text, warnings, err
}

// judge returns the problems of [Format.Check], with the warnings apart from the errors.
func (f Format) judge(s flags.Set, t flags.Target) (warnings kubeletargs.Problems, err error) {
	problems := f.Check(s, t)
	for _, p := range problems {
		if p.Warning {
			warnings = append(warnings, p)
		}
	}
	return warnings, problems.Err()
}
