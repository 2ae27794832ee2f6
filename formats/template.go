package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/syntax"
)

// A Template is a set of flags in which parts of values are filled in at boot, as
// in provider-id=aws:///{{ ds.meta_data.instance_id }}. It is immutable.
//
// Everything around a placeholder is validated and made canonical, with a
// stand-in in its place. What is filled in is beyond our sight: it must suit its
// place, and have no space, quote, backslash or percent sign.
type Template struct {
	set          flags.Set // with stand-ins
	kinds        Placeholders
	err          error    // of reading the placeholders
	placeholders []string // as written
	prefix       string   // of their marks
	holes        []hole
}

// A hole is an item of a flag's value that has a stand-in.
type hole struct {
	flag, standIn string
	marked        string // the item, with marks for its placeholders
	whole         bool   // the item is one placeholder, so nothing is known of it
}

// NewTemplate is [flags.FromPairs] for values with the given kinds of placeholder.
func NewTemplate(pairs []flags.Pair, kinds Placeholders) (Template, error) {
	f := newFiller(kinds, valuesOf(pairs))
	filled := slices.Clone(pairs)
	for i := 0; i < len(pairs) && !f.Full(); i++ {
		filled[i].Value = f.fill(pairs[i].Name, pairs[i].Value, syntax.Index(i))
	}
	return f.finish(flags.FromPairs(filled))
}

// Template is [NodeRegistration.Flags] for values and taints with Jinja placeholders.
func (n NodeRegistration) Template() (Template, error) {
	texts := valuesOf(n.KubeletExtraArgs)
	if n.Taints != nil {
		for _, t := range *n.Taints {
			texts = append(texts, t.Key, t.Value)
		}
	}
	f := newFiller(Jinja, texts)
	n.KubeletExtraArgs = slices.Clone(n.KubeletExtraArgs)
	for i, pair := range n.KubeletExtraArgs {
		n.KubeletExtraArgs[i].Value = f.fill(pair.Name, pair.Value, argField(i))
	}
	if n.Taints != nil {
		list := slices.Clone(*n.Taints)
		for i, t := range list {
			list[i].Key, list[i].Value = f.mark(taintsFlag, t.Key, taintField(i)), f.mark(taintsFlag, t.Value, taintField(i))
		}
		n.Taints = &list
	}
	return f.finish(n.Flags())
}

func valuesOf(pairs []flags.Pair) []string {
	values := make([]string, len(pairs))
	for i, pair := range pairs {
		values[i] = pair.Value
	}
	return values
}

func (f *filler) finish(set flags.Set, err error) (Template, error) {
	f.set, f.err = set, f.Err()
	for _, p := range kubeletargs.ProblemsOf(err) {
		f.Add(f.reword(p))
	}
	return f.Template, f.Err()
}

func (t Template) markOf(n int) string { return fmt.Sprintf("%s%02d", t.prefix, n) }

// replacer replaces each placeholder's mark, between two texts, with what spell makes of it.
func (t Template) replacer(around string, spell func(placeholder string) string) *strings.Replacer {
	var pairs []string
	for n, placeholder := range t.placeholders {
		pairs = append(pairs, around+t.markOf(n)+around, spell(placeholder))
	}
	return strings.NewReplacer(pairs...)
}

func asWritten(placeholder string) string { return placeholder }

// reword puts placeholders back into a problem that was found with stand-ins.
func (t Template) reword(p kubeletargs.Problem) kubeletargs.Problem {
	back := t.replacer("", asWritten)
	for _, text := range []*string{&p.Cause, &p.Key, &p.Fix, &p.Text} {
		*text = back.Replace(*text)
	}
	if slices.ContainsFunc(t.holes, func(h hole) bool { return h.flag == p.Flag }) {
		p.Fix, p.Text = "", "" // they may hold a stand-in
	}
	p.Offset = 0
	return p
}

// Over returns t laid over base, as by [flags.Merge].
func (t Template) Over(base flags.Set) Template {
	t.set = flags.Merge(base, t.set)
	return t
}

// Check is [flags.Set.Check], less what depends on a value that is wholly a placeholder.
func (t Template) Check(target flags.Target) kubeletargs.Problems {
	problems, _ := t.check(target)
	return problems
}

// check also returns the codes of the problems that it left out.
func (t Template) check(target flags.Target) (kept kubeletargs.Problems, moot []kubeletargs.Code) {
	kept = slices.Clone(kubeletargs.ProblemsOf(t.err))
	for _, p := range t.set.Check(target) {
		if slices.ContainsFunc(t.holes, func(h hole) bool { return h.explains(p) }) {
			moot = append(moot, p.Code)
		} else {
			kept = append(kept, t.reword(p))
		}
	}
	return kept, moot
}

// explains reports whether p may be a problem of the stand-in alone.
func (h hole) explains(p kubeletargs.Problem) bool {
	switch {
	case !h.whole:
		return false
	case p.Code == kubeletargs.Conflict || p.Code == kubeletargs.DefaultsChanged || p.Code == kubeletargs.Unused:
		return p.Flag == h.flag || strings.Contains(p.Cause, "--"+h.flag)
	case p.Key != "":
		return p.Flag == h.flag && strings.HasPrefix(h.standIn, p.Key)
	}
	return p.Flag == h.flag && (p.Code == kubeletargs.InvalidValue || p.Code == kubeletargs.NeedsGate)
}

// fence stands on both sides of a mark on its way through an encoder. A shell
// quotes the word that holds it, and no grammar respells it.
const fence = "*"

// argv returns the canonical arguments for a route, with a fenced mark for each placeholder.
func (t Template) argv(f Format, target flags.Target) (route, []string, error) {
	r, err := f.route()
	if err != nil {
		return r, nil, err
	}
	target = f.Target(target)
	if t.kinds == 0 {
		argv, err := t.set.Argv(target)
		return r, argv, err
	}
	argv, err := t.marked(target)
	if err == nil {
		err = t.checkRoute(r, argv)
	}
	return r, argv, err
}

func (t Template) marked(target flags.Target) ([]string, error) {
	problems, moot := t.check(target)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	target.Waive = slices.Concat(target.Waive, moot)
	argv, err := t.set.Argv(target)
	if err != nil {
		return nil, err
	}
	var fences []string
	for n := range t.placeholders {
		fences = append(fences, t.markOf(n), fence+t.markOf(n)+fence)
	}
	fenced := strings.NewReplacer(fences...)
	for i, arg := range argv {
		name, value, hasValue := splitArg(arg)
		items := strings.Split(value, ",")
		for _, h := range t.holes {
			if at := slices.Index(items, h.standIn); h.flag == name && at >= 0 {
				items[at] = h.marked
			}
		}
		if hasValue {
			argv[i] = "--" + name + "=" + fenced.Replace(strings.Join(items, ","))
		}
	}
	return argv, nil
}

func isJinja(placeholder string) bool { return placeholder[0] == '{' }

// checkRoute refuses a variable that nothing would fill in, and text that Jinja would.
func (t Template) checkRoute(route route, argv []string) error {
	var r syntax.Report
	for _, arg := range argv {
		name, value, _ := splitArg(arg)
		if t.kinds&Jinja != 0 && (indexJinja(value) >= 0 || strings.Contains(value, "{"+fence+t.prefix)) {
			r.Add(cannotCarry(name, "Jinja would act on a brace in the value that is no placeholder"))
		}
		for n := 0; n < len(t.placeholders) && route.variable == "" && strings.Contains(value, t.prefix); n++ {
			if !isJinja(t.placeholders[n]) && strings.Contains(value, t.markOf(n)) {
				r.Add(cannotCarry(name, "nothing on the route "+string(route.name)+" would fill in "+syntax.Clip(t.placeholders[n])))
			}
		}
	}
	return r.Err()
}

// Encode is [Format.Encode], with each placeholder in the format's own syntax.
func (t Template) Encode(f Format, target flags.Target) (string, error) {
	route, argv, err := t.argv(f, target)
	if err == nil && route.name == ClusterAPI && t.placeholders != nil {
		_, err = f.register(argv, t.filled) // whose limits count the placeholders as written
	}
	if err != nil {
		return "", err
	}
	text, err := route.encode(argv, target)
	if err != nil || t.placeholders == nil {
		return text, err
	}
	text = t.replacer(fence, func(placeholder string) string {
		if isJinja(placeholder) {
			return placeholder
		}
		return strings.Replace(route.variable, "${NAME}", placeholder, 1)
	}).Replace(text)
	if route.variable == shellVariable {
		text = strings.ReplaceAll(text, `}"''`, `}"`) // the empty string after a variable that ends a word
	}
	return text, nil
}

// Registration is [Format.Registration], with the placeholders in its values.
func (t Template) Registration(f Format, target flags.Target) (NodeRegistration, error) {
	_, argv, err := t.argv(f, target)
	if err != nil {
		return NodeRegistration{}, err
	}
	return f.register(argv, t.filled)
}

func (t Template) filled(text string) string {
	if !strings.Contains(text, fence+t.prefix) {
		return text
	}
	return t.replacer(fence, asWritten).Replace(text)
}
