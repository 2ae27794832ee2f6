package formats

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// judge runs the rules on t, once, for a format's route. It returns what the writer needs, and the warnings if they are wanted.
func (t Template) judge(f Format, target flags.Target, wantsWarnings bool) (installer.Format, installer.Output, kubeletargs.Problems, error) {
	row, err := f.row()
	if err != nil {
		return row, installer.Output{}, nil, err
	}
	// The route decides what an installer adds, and not the one from whose input the set may have been read.
	set := t.set.Under(row.Preset)
	problems := check.Run(check.Input{Flags: set, Target: row.Target(t.target(target)), ErrorsOnly: !wantsWarnings})
	warnings := slices.DeleteFunc(slices.Clone(problems), func(p kubeletargs.Problem) bool { return !p.Warning })
	if wantsWarnings {
		ofFormat := append(installersWarnings(row, t.set), row.LostWrapper(t.set)...)
		warnings = append(warnings, check.Target(target).Apply(ofFormat)...)
	}
	if len(warnings) == 0 {
		warnings = nil
	}
	o := installer.Output{
		Set: t.set, Version: target.Version, Option: row.Option, HasOption: row.HasOption,
		Kinds: hole.Kinds(t.kinds), More: t.more,
	}
	if err := problems.Err(); err != nil {
		return row, o, warnings, err
	}

	var r report.Report
	t.checkMore(row, &r)
	if t.kinds == 0 {
		return row, o, warnings, r.Err()
	}
	var all strings.Builder
	for _, arg := range t.set.Args() {
		all.WriteString(arg.String())
		t.checkPlaceholders(arg, row, &r)
	}
	o.Mask = hole.NewMask(all.String()+row.Option, installer.Fence)
	return row, o, warnings, r.Err()
}

// installersWarnings returns those of the format's own warnings that the set lacks. One
// that was read from the same installer has them already, with their places.
func installersWarnings(row installer.Format, set setting.Set) kubeletargs.Problems {
	if row.Check == nil {
		return nil
	}
	var words []kubeletargs.Word
	for _, arg := range set.Args() {
		words = append(words, kubeletargs.Word{Text: arg.String()})
	}
	return slices.DeleteFunc(row.Check(words), func(p kubeletargs.Problem) bool {
		isSame := func(known kubeletargs.Problem) bool { return known.Code == p.Code && known.Flag == p.Flag }
		return slices.ContainsFunc(set.Problems(), isSame)
	})
}

// checkPlaceholders refuses a placeholder that nothing would fill in, and text that Jinja would.
func (t Template) checkPlaceholders(arg setting.Arg, row installer.Format, r *report.Report) {
	if p, refused := installer.RefusedByJinja(arg.Name, arg.Value); refused {
		r.Add(p)
	}
	previous := ""
	for part, isHole := range arg.Value.Parts() {
		switch {
		case !isHole && t.kinds&Jinja != 0 && hole.IndexJinja(part) >= 0,
			isHole && hole.IsJinja(part) && strings.HasSuffix(previous, "{"):
			r.Add(installer.CannotCarry(arg.Name, "Jinja would act on a brace in the value that is no placeholder"))
		case isHole && !hole.IsJinja(part) && row.Variable == "":
			r.Add(installer.CannotCarry(arg.Name, "nothing on the route "+row.Name+" would fill in "+report.Clip(part)))
		}
		previous = part
	}
}

// withPlaceholders returns a writer's text with each placeholder in the route's own syntax.
func withPlaceholders(text hole.Text, row installer.Format) string {
	written := text.Spell(func(placeholder string) string {
		switch {
		case !hole.IsJinja(placeholder):
			return strings.Replace(row.Variable, "${NAME}", placeholder, 1)
		case row.IsParsedFirst:
			return strings.ReplaceAll(placeholder, `"`, `\"`)
		}
		return placeholder
	})
	if row.Variable == installer.ShellVariable {
		return strings.ReplaceAll(written, `}"''`, `}"`) // the empty string after a variable that ends a word
	}
	return written
}
