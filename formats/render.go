package formats

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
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
	return t.render(f, target, true)
}

// Encode returns the text that gives the target's kubelet exactly the template, with
// each placeholder in the format's own syntax. It refuses a template in which
// [Template.Check] finds an error.
func (t Template) Encode(f Format, target flags.Target) (string, error) {
	text, _, err := t.render(f, target, false)
	return text, err
}

func (t Template) render(f Format, target flags.Target, wantsWarnings bool) (string, kubeletargs.Problems, error) {
	row, o, warnings, err := t.judge(f, target, wantsWarnings)
	if err != nil {
		return "", warnings, err
	}
	text, err := row.Write(o)
	if err == nil && o.Mask != nil {
		text = withPlaceholders(o.Mask.Restore(text), row)
	}
	if err == nil {
		err = report.CheckSize(len(text))
	}
	if err != nil {
		return "", warnings, err
	}
	return text, warnings, nil
}
