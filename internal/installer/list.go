package installer

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A List is some installers. Where two would take the same input, the earlier does.
type List []Installer

func rows[Row any](l List, of func(*Installer) []Row) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		for i := range l {
			table := of(&l[i])
			for j := range table {
				if !yield(&table[j]) {
					return
				}
			}
		}
	}
}

// Kinds yields the kinds of all the installers.
func (l List) Kinds() iter.Seq[*Kind] { return rows(l, func(i *Installer) []Kind { return i.Kinds }) }

// Files yields the files of all the installers.
func (l List) Files() iter.Seq[*File] { return rows(l, func(i *Installer) []File { return i.Files }) }

// Programs yields the programs of all the installers.
func (l List) Programs() iter.Seq[*Program] {
	return rows(l, func(i *Installer) []Program { return i.Programs })
}

// Variables yields the variables of all the installers.
func (l List) Variables() iter.Seq[*Variable] {
	return rows(l, func(i *Installer) []Variable { return i.Variables })
}

// Formats yields the formats of all the installers.
func (l List) Formats() iter.Seq[*Format] {
	return rows(l, func(i *Installer) []Format { return i.Formats })
}

// KindOf returns the kind of an object, or nil: the one that it names, or else the first
// that knows it by its keys, or else the one whose rows a patch fits best.
func (l List) KindOf(o Object) *Kind {
	name, group := o.Kind(), o.Group()
	for k := range l.Kinds() {
		isNamed := k.Name == name || k.IsAnyCase && strings.EqualFold(k.Name, name)
		if name == "" || !isNamed {
			continue
		}
		if k.Group == group || !k.IsShared && isNearGroup(group, k.Group) {
			return k
		}
	}
	for k := range l.Kinds() {
		if k.Is != nil && k.Is(o) {
			return k
		}
	}
	if !o.IsPatch || name != "" {
		return nil
	}
	return l.kindOfPatch(o)
}

// kindOfPatch returns the kind whose rows a patch fits best, or nil. Several kinds may have the same field, as
// spec.kubelet is Karpenter's, nodeadm's and kOps's. Of those it is the first that lacks the fewest of the keys in it.
func (l List) kindOfPatch(o Object) *Kind {
	var best *Kind
	bestFit := 0
	for k := range l.Kinds() {
		if fit := k.Fits(o.Root); fit > bestFit && k.Name != "" {
			best, bestFit = k, fit
		}
	}
	if best == nil {
		return nil
	}
	first := best.ReadObject(o)
	fewest := foreignKeys(first)
	isSameNode := func(a, b document.Node) bool { return a.ID == b.ID }
	for k := range l.Kinds() {
		if fewest == 0 {
			break
		}
		if k.Name == "" {
			continue
		}
		found := k.ReadObject(o)
		if count := foreignKeys(found); count < fewest && slices.EqualFunc(found.Used, first.Used, isSameNode) {
			best, fewest = k, count
		}
	}
	return best
}

// foreignKeys counts the keys that a reader refused or passed over, or took for config fields that kubelet lacks.
func foreignKeys(found Findings) (count int) {
	for _, place := range found.Places {
		for _, p := range place.Reading.Problems {
			if p.Code == kubeletargs.InvalidKey || p.Code == kubeletargs.Dropped && p.Strict {
				count++
			}
		}
		for _, field := range place.Reading.Config.Children {
			isGroup := len(slices.Collect(kubelet.WithFields(field.Key+"."))) > 0
			if !isGroup && kubelet.ByField(field.Key) == kubelet.None {
				count++
			}
		}
	}
	return count
}

// isNearGroup reports whether a group is missing, misspells the one that was meant, or is another of the same project's.
func isNearGroup(group, meant string) bool {
	_, project, _ := strings.Cut(meant, ".")
	isSibling := strings.Count(project, ".") > 1 && strings.HasSuffix(group, "."+project)
	return group == "" || isSibling || report.IsNear(group, meant)
}

// MisspeltKind returns the problem of an object whose kind nearly is one of its group's.
// Wrong letter case is an error. Any other slip only warns, since it may be another project's kind.
func (l List) MisspeltKind(o Object) (kubeletargs.Problem, bool) {
	kind := o.Root.Get("kind")
	if !strings.Contains(o.Root.Peek("apiVersion").Text, "/") {
		return kubeletargs.Problem{}, false
	}
	for k := range l.Kinds() {
		switch {
		case k.Group != o.Group() || k.Name == kind.Text || k.IsPassive():
		case strings.EqualFold(kind.Text, k.Name):
			cause := "the kind has the wrong letter case for " + k.Name + ", so its settings never reach kubelet"
			return Dropped(kind.Source, cause), true
		case isSlipFor(kind.Text, k.Name):
			return report.NotJudged(kind.Source, "the kind is not quite "+k.Name+", so this was not judged"), true
		}
	}
	return kubeletargs.Problem{}, false
}

// IsPassive reports whether the kind only says something of other objects, or nothing at all.
func (k *Kind) IsPassive() bool { return k.Signs != nil && len(k.Signs) == 0 }

// NoSigns is the [Kind.Signs] of a kind that holds no settings.
var NoSigns = []string{}

// WithinWords returns signs that count within a longer word too.
func WithinWords(signs ...string) []string {
	starred := make([]string, len(signs))
	for i, sign := range signs {
		starred[i] = "*" + sign + "*"
	}
	return starred
}

// isSlipFor reports whether a kind's name misspells another. Two that are alike only in a
// long ending that they share, as TalosConfigTemplate and EKSConfigTemplate are, do not.
func isSlipFor(name, meant string) bool {
	const maxSlips = 2 // in a name of any length, since the kinds of one group differ by little more
	return Resembles(name, meant) && report.Slips(name, meant) <= maxSlips
}

// FileAt returns the file that an installer reads at a path, or nil. A drop-in counts as its main file.
func (l List) FileAt(name string) *File {
	for f := range l.Files() {
		if !f.IsShared && (f.IsAt(name) || f.HasDropIn(name)) {
			return f
		}
	}
	return nil
}

// IsAt reports whether a path ends in one of the file's.
func (f *File) IsAt(name string) bool {
	return slices.ContainsFunc(f.Paths, func(pattern string) bool { return endsIn(name, pattern) })
}

// HasDropIn reports whether a path is that of one of the file's drop-ins.
func (f *File) HasDropIn(name string) bool {
	folder, _ := path.Split(name)
	main, isInFolder := strings.CutSuffix(folder, ".d/")
	return isInFolder && f.IsAt(main) && IsDropIn(f.DropIns, name)
}

// IsDropIn reports whether a file's name, in any letter case, matches one of the patterns.
func IsDropIn(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return endsIn(strings.ToLower(name), pattern) })
}

// endsIn reports whether the last names of a path match a pattern.
func endsIn(name, pattern string) bool {
	if literal := pattern[strings.LastIndexByte(pattern, '*')+1:]; !strings.HasSuffix(name, literal) {
		return false
	}
	start := len(name)
	for range strings.Count(pattern, "/") + 1 {
		start = strings.LastIndexByte(name[:max(start, 0)], '/')
	}
	matches, _ := path.Match(pattern, name[start+1:]) // a test matches every pattern
	return matches
}

// Variable returns the variable with a name, and whether that name alone shows that it is for kubelet.
func (l List) Variable(name string) (v *Variable, isSure bool) {
	for candidate := range l.Variables() {
		if candidate.Name == name || slices.Contains(candidate.Usual, name) {
			return candidate, true
		}
		if matches, _ := path.Match(candidate.Name, name); matches && v == nil {
			v = candidate
		}
	}
	return v, false
}

// Format returns the format with a name, which may have an option after "=". It checks that.
func (l List) Format(text string) (Format, error) {
	name, option, hasOption := strings.Cut(text, "=")
	for f := range l.Formats() {
		if f.Name == name {
			return l.withOption(*f, option, hasOption)
		}
	}
	var names []string
	for f := range l.Formats() {
		names = append(names, f.Name)
	}
	known := func(s string) *report.Fault { return report.OneOf(kubeletargs.InvalidTarget, "format", s, names...) }
	return Format{}, report.Fail(known(name).Problem(name, known))
}

func (l List) withOption(f Format, option string, hasOption bool) (Format, error) {
	if hasOption {
		if f.CheckOption == nil || option == "" {
			const cause = "format %s does not take the option %s"
			return Format{}, report.Errorf(kubeletargs.InvalidTarget, cause, f.Name, report.Quote(option))
		}
		if problems := kubeletargs.ProblemsOf(f.CheckOption(option)); problems != nil {
			return Format{}, report.Errorf(kubeletargs.InvalidTarget, "format %s: %s", f.Name, problems[0].Cause)
		}
		f.Option, f.HasOption = option, true
	}
	if !f.IsVariable {
		return f, nil
	}
	if v, _ := l.Variable(f.Option); v != nil {
		f.Preset, f.Check = v.Preset, v.Check
	}
	return f, nil
}
