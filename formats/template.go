package formats

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Template is a set of flags in which parts of values are filled in at boot, as
// in provider-id=aws:///{{ ds.meta_data.instance_id }}. It is immutable.
//
// Everything around a placeholder is validated and made canonical, with a
// stand-in in its place. A placeholder for a whole item, and the items after it,
// keep their order, since a later key wins. What is filled in is beyond our sight: it must suit its
// place, and have no space, quote, backslash or percent sign.
type Template struct {
	set          flags.Set // with stand-ins
	kinds        Placeholders
	err          error             // of reading the placeholders
	placeholders []string          // as written
	prefix       string            // of their marks
	items        map[string][]item // of each flag that has placeholders, as written
	taintsAreArg bool              // they were an extra argument of kubeadm's, and must stay one
}

// An item is a part of a flag's value, between commas.
type item struct {
	inSet  string // its canonical text, with any stand-ins
	marked string // the same, with marks for its placeholders
	whole  bool   // it is one placeholder, so nothing is known of it
}

// NewTemplate is [flags.FromPairs] for values with the given kinds of placeholder.
func NewTemplate(pairs []flags.Pair, kinds Placeholders) (Template, error) {
	f := newFiller(kinds, valuesOf(pairs))
	filled := slices.Clone(pairs)
	for i := 0; i < len(pairs) && !f.Full(); i++ {
		filled[i].Value = f.fill(pairs[i].Name, pairs[i].Value, report.Index(i))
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
	f.taintsAreArg = n.Taints == nil && slices.ContainsFunc(n.KubeletExtraArgs, func(p flags.Pair) bool { return p.Name == taintsFlag })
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
	f.checkStandIns()
	f.set, f.err = set, f.Err()
	for _, p := range kubeletargs.ProblemsOf(err) {
		f.Add(f.reword(p))
	}
	return f.Template, f.Err()
}

func (t Template) markOf(n int) string { return fmt.Sprintf("%s%02d", t.prefix, n) }

// replacer replaces each placeholder's mark, between two texts, with what spell makes of it.
func (t Template) replacer(around string, spell func(n int) string) *strings.Replacer {
	var pairs []string
	for n := range t.placeholders {
		pairs = append(pairs, around+t.markOf(n)+around, spell(n))
	}
	return strings.NewReplacer(pairs...)
}

func (t Template) asWritten(n int) string { return t.placeholders[n] }

// reword puts placeholders back into a problem that was found with stand-ins.
func (t Template) reword(p kubeletargs.Problem) kubeletargs.Problem {
	if _, ok := t.items[p.Flag]; !ok && p.Flag != "" {
		return p
	}
	for _, it := range t.items[p.Flag] {
		if it.inSet != it.marked {
			p.Cause = strings.ReplaceAll(p.Cause, strconv.Quote(it.inSet), strconv.Quote(it.marked))
			p.Fix, p.Text = "", "" // they may hold the stand-in
		}
	}
	back := t.replacer("", t.asWritten)
	for _, text := range []*string{&p.Cause, &p.Key, &p.Fix, &p.Text} {
		*text = back.Replace(*text)
	}
	p.Offset = 0
	return p
}

// String returns the flags for people to read, as [flags.Set.String] does.
func (t Template) String() string {
	return t.filled(strings.Join(t.restore(strings.Split(t.set.String(), "\n")), "\n"))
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
		if t.explains(p) {
			moot = append(moot, p.Code)
		} else {
			kept = append(kept, t.reword(p))
		}
	}
	return kept, moot
}

// explains reports whether p may be a problem of a stand-in alone.
func (t Template) explains(p kubeletargs.Problem) bool {
	for flag, items := range t.items {
		for _, it := range items {
			_, value, _ := strings.Cut(it.marked, "=")
			ofItem := p.Flag == flag && strings.HasPrefix(it.inSet, p.Key)
			switch p.Code {
			case kubeletargs.Conflict, kubeletargs.DefaultsChanged, kubeletargs.Unused:
				if it.whole && (ofItem || p.Flag != flag && strings.Contains(p.Cause, "--"+flag)) {
					return true
				}
			case kubeletargs.InvalidValue, kubeletargs.NeedsGate:
				if ofItem && (it.whole || p.Code == kubeletargs.InvalidValue && p.Key != "" && strings.HasPrefix(value, t.prefix)) {
					return true
				}
			default:
				if ofItem && it.whole && p.Key != "" {
					return true
				}
			}
		}
	}
	return false
}
