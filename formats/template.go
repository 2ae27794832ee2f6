package formats

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Placeholders says which kinds of placeholder a [Template] has. Combine them with |.
type Placeholders uint8

// The kinds of placeholder.
const (
	// Jinja is {{ expression }}, which cloud-init fills in before anything else
	// on the machine reads the text. Every format can hold it, but [ClusterAPI] refuses
	// what its own YAML encoder would break before then, such as 102{{ x }}.
	Jinja Placeholders = 1 << iota
	// Variables is ${NAME}. [Shell] and [EKSBootstrap] leave it to the shell, [ExecStart]
	// to systemd, and [ClusterAPI] to clusterctl. The other formats refuse it.
	Variables
)

// The kinds convert to those of package hole, so this compiles only while their numbers agree.
const _ = -((hole.Kinds(Jinja) ^ hole.Jinja) | (hole.Kinds(Variables) ^ hole.Variables))

// A Template is a set of flags in which parts of values are filled in at boot, as
// in provider-id=aws:///{{ ds.meta_data.instance_id }}. It is immutable.
//
// A placeholder is an unknown value. A template is refused only for a fault that
// no filling could mend, and its output, once filled, means what the filled input
// means. So a list is sorted only up to an item that could have any key, and
// the repeats of a flag stay apart. What is filled in is not checked: it must
// suit its place, and have no space, quote, backslash or percent sign. For
// [ClusterAPI] it must not leave a colon at the end of a value.
type Template struct {
	set   setting.Set
	kinds Placeholders
	more  []string // the names of the variables that follow the flags
}

// NewTemplate reads each pair as kubelet would read --name=value, once the
// placeholders of the given kinds in its value have been filled in.
func NewTemplate(pairs []flags.Pair, kinds Placeholders) (Template, error) {
	b := setting.Builder{FindHoles: hole.Kinds(kinds).Find}
	for i, pair := range pairs {
		b.AddPair(pair.Name, pair.Value, report.Index(i))
	}
	t := Template{set: b.Finish(), kinds: kinds}
	return t, t.set.Err()
}

// ParseTemplate reads kubelet's arguments, without the program's name, whose values
// have placeholders of the given kinds.
//
// With [Variables], the arguments may end in words such as $KUBELET_EXTRA_ARGS, each of which
// stands for any number of further flags. They stay last through every merge, and the
// template is judged as for a Partial target. [ExecStart] and [Windows] can write them.
func ParseTemplate(argv []string, kinds Placeholders) (Template, error) {
	var more []string
	if kinds&Variables != 0 {
		argv, more = cutMore(argv)
	}
	b := setting.Builder{FindHoles: hole.Kinds(kinds).Find}
	if name, isMeant := bracedMore(argv); isMeant && kinds&Variables != 0 {
		const cause = "a variable in braces is one word, so it cannot stand for more flags"
		b.Add(kubeletargs.Problem{Code: kubeletargs.StrayWord, Source: report.Index(len(argv) - 1), Cause: cause, Fix: "$" + name})
		argv = argv[:len(argv)-1]
	}
	b.AddArgv(argv)
	t := Template{set: b.Finish(), kinds: kinds, more: more}
	return t, t.set.Err()
}

// ParseSpecTemplate reads a spec in YAML or JSON, whose values have placeholders of
// the given kinds. Problems name the file, which may be "".
func ParseSpecTemplate(file string, data []byte, kinds Placeholders) (Template, error) {
	b := setting.Builder{FindHoles: hole.Kinds(kinds).Find}
	b.AddSpecFile(file, data)
	t := Template{set: b.Finish(), kinds: kinds}
	return t, t.set.Err()
}

// DecodeTemplate reads the text of [ExecStart] or [Windows] as [Template.Encode] writes it, and refuses any
// other format. The line may end in variables that stand for more flags, such as $KUBELET_EXTRA_ARGS or
// %KUBELET_EXTRA_ARGS%, and its values may have placeholders of the given kinds. A variable that
// the text itself assigns is read as its value but, with [Variables], not one that it leaves
// blank beside an EnvironmentFile=. Problems name the file, which may be "".
func (f Format) DecodeTemplate(file string, data []byte, kinds Placeholders) (Template, error) {
	row, err := f.row()
	if err == nil && row.ParseTemplate == nil {
		err = report.Errorf(kubeletargs.InvalidTarget, "only %s and %s can be read as a template", ExecStart, Windows)
	}
	if err != nil {
		return Template{set: setting.Failed(err)}, err
	}
	set, more := row.ReadTemplate(file, string(data), hole.Kinds(kinds))
	return Template{set: set, kinds: kinds, more: more}, set.Err()
}

// MergeTemplates lays each template over those before it, by the rules of [flags.Merge].
func MergeTemplates(layers ...Template) Template {
	var merged Template
	sets := make([]setting.Set, len(layers))
	for i, layer := range layers {
		sets[i] = layer.set
		merged.kinds |= layer.kinds
		merged.more = mergeMore(merged.more, layer.more)
	}
	merged.set = setting.Merge(sets...)
	return merged
}

// String returns the flags for people to read, one on each line. It hides the value
// of a flag that is secret or unknown.
func (t Template) String() string {
	lines := t.set.String()
	for _, name := range t.more {
		lines += "\n$" + name
	}
	return strings.TrimPrefix(lines, "\n")
}

// GoString hides what [Template.String] hides, for the verb %#v.
func (t Template) GoString() string { return "formats.Template(" + strconv.Quote(t.String()) + ")" }

// MarshalText fails, so that an encoder does not silently write a Template as {}.
func (Template) MarshalText() ([]byte, error) { return nil, errNoStoredForm() }

// UnmarshalJSON fails, and leaves t failed, so that a decoder does not silently read no flags.
func (t *Template) UnmarshalJSON([]byte) error {
	t.set = setting.Merge(t.set, setting.Failed(errNoStoredForm()))
	return errNoStoredForm()
}

// UnmarshalYAML fails, as [Template.UnmarshalJSON] does.
func (t *Template) UnmarshalYAML(func(any) error) error { return t.UnmarshalJSON(nil) }

func errNoStoredForm() error {
	return report.Errorf(kubeletargs.CannotCarry, "a formats.Template has no stored form; store the pairs that it was made of")
}

// Hash returns a hash of the canonical arguments, and the error of a failed template.
// Libraries such as hashstructure call it, since they cannot see inside a Template.
func (t Template) Hash() (uint64, error) {
	hash, err := t.set.Hash()
	if len(t.more) > 0 {
		hash = list.Hash(strconv.FormatUint(hash, 16) + " $" + strings.Join(t.more, " $"))
	}
	return hash, err
}

// Over returns t laid over base, by the rules of [flags.Merge].
func (t Template) Over(base flags.Set) Template {
	t.set = setting.Merge(opaque.Open(base), t.set)
	return t
}

// Check returns what the target's kubelet would refuse whatever is filled in, together with warnings.
func (t Template) Check(target flags.Target) kubeletargs.Problems {
	return check.Run(check.Input{Flags: t.set, Target: t.target(target)})
}
