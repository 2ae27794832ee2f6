package formats

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// fence stands on both sides of a placeholder on its way through a writer. A shell
// quotes the word that holds it, and no grammar respells it.
const fence = "*"

// An output is what a writer is given: a set that has passed its check.
type output struct {
	set    setting.Set
	option string
	kinds  Placeholders
	mask   *hole.Mask // nil if there are no placeholders
}

// text returns a value as a string that any quoter can take.
func (o output) text(value hole.Text) string {
	if value.Known() {
		return value.String()
	}
	return o.mask.Hide(value)
}

// argv returns the canonical arguments, with placeholders masked.
func (o output) argv() []string {
	args := o.set.Args()
	for i := range args {
		args[i].Value = hole.Literal(o.text(args[i].Value))
	}
	return setting.Argv(args)
}

// unmaskProblem returns a problem that was found in masked text, as if in the text as written.
func (o output) unmaskProblem(p kubeletargs.Problem) kubeletargs.Problem {
	if o.mask != nil && p.Text != "" {
		p.Offset = len(o.mask.Restore(p.Text[:p.Offset]).String())
		p.Text = o.mask.Restore(p.Text).String()
		p.Fix = o.mask.Restore(p.Fix).String()
	}
	return p
}

// Encode returns the text that gives the target's kubelet exactly the template, with
// each placeholder in the format's own syntax. It refuses a template in which
// [Template.Check] finds an error.
func (t Template) Encode(f Format, target flags.Target) (string, error) {
	route, o, err := t.output(f, target)
	if err != nil {
		return "", err
	}
	if o.option, err = route.optionToWrite(target); err != nil {
		return "", err
	}
	text, err := route.write(o)
	if err != nil {
		return "", err
	}
	if o.mask != nil {
		text = route.withPlaceholders(o.mask.Restore(text))
	}
	if err := report.CheckSize(len(text)); err != nil {
		return "", err
	}
	return text, nil
}

// output checks t for a format's route, and returns what its writer needs.
func (t Template) output(f Format, target flags.Target) (route, output, error) {
	r, err := f.route()
	if err != nil {
		return r, output{}, err
	}
	input := f.input(t.set, target)
	input.ErrorsOnly = true
	if err := check.Run(input).Err(); err != nil {
		return r, output{}, err
	}
	o := output{set: t.set, kinds: t.kinds}
	if t.kinds == 0 {
		return r, o, nil
	}
	var problems report.Report
	var all strings.Builder
	for _, arg := range t.set.Args() {
		all.WriteString(arg.String())
		t.checkPlaceholders(arg, r, &problems)
	}
	o.mask = hole.NewMask(all.String()+r.option, fence)
	return r, o, problems.Err()
}

// checkPlaceholders refuses a placeholder that nothing would fill in, and text that Jinja would.
func (t Template) checkPlaceholders(arg setting.Arg, route route, r *report.Report) {
	if p, refused := installer.RefusedByJinja(arg.Name, arg.Value); refused {
		r.Add(p)
	}
	previous := ""
	for part, isHole := range arg.Value.Parts() {
		switch {
		case !isHole && t.kinds&Jinja != 0 && hole.IndexJinja(part) >= 0,
			isHole && hole.IsJinja(part) && strings.HasSuffix(previous, "{"):
			r.Add(cannotCarry(arg.Name, "Jinja would act on a brace in the value that is no placeholder"))
		case isHole && !hole.IsJinja(part) && route.variable == "":
			r.Add(cannotCarry(arg.Name, "nothing on the route "+string(route.name)+" would fill in "+report.Clip(part)))
		}
		previous = part
	}
}

// withPlaceholders returns a writer's text with each placeholder in the route's own syntax.
func (r route) withPlaceholders(text hole.Text) string {
	written := text.Spell(func(placeholder string) string {
		switch {
		case !hole.IsJinja(placeholder):
			return strings.Replace(r.variable, "${NAME}", placeholder, 1)
		case r.parsedFirst:
			return strings.ReplaceAll(placeholder, `"`, `\"`)
		}
		return placeholder
	})
	if r.variable == shellVariable {
		return strings.ReplaceAll(written, `}"''`, `}"`) // the empty string after a variable that ends a word
	}
	return written
}
