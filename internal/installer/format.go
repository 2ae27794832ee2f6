package installer

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A Format is one way to write flags for an installer, and to read them back.
type Format struct {
	Name  string
	Write func(Output) (string, error)

	// Parse reads a text that is one place and nothing else. It gets the text as it was saved.
	Parse func(text, option string) Reading
	// ParseTemplate is nil unless the text is a command that may end in variables for more flags.
	ParseTemplate TemplateParser
	// ParseForVerdict is Parse for a caller that only judges. What the machine fills in is then a placeholder
	// of the text's, and no error. It is nil if there is no such thing, or if [Format.Variable] says that it is a shell's.
	ParseForVerdict func(t source.Text, option string) Reading
	// Open says how to read a text that may hold more, or returns false if it is one for Parse. It may be nil.
	Open func(source.Text) (Inner, bool)
	// Holds is the [Place.Format] of the places in such a text that are the format's own. By default it is the name.
	Holds string
	// Choices says which options choose among those places, for a message. It is empty if none does.
	Choices string

	// Option is the default for what may follow "=". CheckOption is nil if the format takes none.
	Option      string
	CheckOption func(option string) error
	// HasOption says that the caller gave the option.
	HasOption bool
	// IsVariable says that the option names a [Variable], which then says what the installer sets and checks.
	IsVariable bool

	// Preset is what the installer sets itself. Check returns its own warnings about a set, and may be nil.
	Preset preset.Preset
	Check  func([]kubeletargs.Word) kubeletargs.Problems

	Partial bool // the flags add to an installer's own
	Windows bool

	// Variable is how ${NAME} is written inside a quoted word, with NAME for the name, or "" if it cannot be.
	Variable string
	// IsParsedFirst says that the text is parsed as YAML before Jinja sees it.
	IsParsedFirst bool
}

// Target returns t as it holds on the format's route.
func (f Format) Target(t check.Target) check.Target {
	t.Partial = t.Partial || f.Partial
	t.Windows = t.Windows || f.Windows
	return t
}

// ShellVariable is the [Format.Variable] of a word in a shell's single quotes.
const ShellVariable = `'"${NAME}"'`

// An Output is what a writer is given: a set that has passed its check.
type Output struct {
	Set     setting.Set
	Version string // of the kubelet, or "" for any

	Option    string
	HasOption bool

	// Kinds are those of the placeholders that the set may have. Mask carries them through the writer, and is nil if there are none.
	Kinds hole.Kinds
	Mask  *hole.Mask
	// More names the variables that follow the flags. Only a format with ParseTemplate is given any.
	More []string
}

// Text returns a value as a string that any quoter can take.
func (o Output) Text(value hole.Text) string {
	if value.Known() {
		return value.String()
	}
	return o.Mask.Hide(value)
}

// Argv returns the canonical arguments, with placeholders masked.
func (o Output) Argv() []string {
	args := o.Set.Args()
	for i := range args {
		args[i].Value = hole.Literal(o.Text(args[i].Value))
	}
	return setting.Argv(args)
}

// CannotCarry returns the error for a flag that a route would change.
func CannotCarry(flag, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.CannotCarry, Flag: flag, Cause: cause}
}

// OneOf returns a [Format.CheckOption] that takes the choices.
func OneOf(choices ...string) func(string) error {
	return func(option string) error {
		if fault := report.OneOf(kubeletargs.InvalidTarget, "option", option, choices...); fault != nil {
			return report.Errorf(fault.Code, "%s", fault.Cause)
		}
		return nil
	}
}

// Writable returns a [Format.CheckOption] that takes whatever the writer can write.
func Writable(write func(Output) (string, error)) func(string) error {
	return func(option string) error {
		_, err := write(Output{Option: option, HasOption: true})
		return err
	}
}
