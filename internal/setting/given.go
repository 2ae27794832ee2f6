// Package setting holds what kubelet is told: each setting that is given, with its
// value and the places where it was written. The public flags.Set and
// formats.Template are both a [Set].
package setting

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
)

// A Flag is a name, without dashes, and what is known of it.
type Flag struct {
	Name    string
	Setting kubelet.Setting // None if no release has the flag
	Grammar *grammar.Grammar
}

// Lookup returns the flag with the name, in which an underscore is a hyphen.
func Lookup(name string) Flag {
	name = strings.ReplaceAll(name, "_", "-")
	s := kubelet.ByFlag(name)
	return Flag{Name: name, Setting: s, Grammar: s.Grammar()}
}

// FlagOf returns the flag of a setting.
func FlagOf(s kubelet.Setting) Flag {
	return Flag{Name: s.FlagName(), Setting: s, Grammar: s.Grammar()}
}

// PlainName returns a name, which may have dashes and underscores, as a set holds it.
func PlainName(name string) string {
	return strings.ReplaceAll(strings.TrimLeft(name, "-"), "_", "-")
}

// Keyed reports whether the flag's value is a list that merges and compares by key.
func (f Flag) Keyed() bool { return f.Grammar.Items.Keyed() }

// A Given is one flag of a set, with its repeats folded.
type Given struct {
	Flag

	// Value is canonical text. If the value has holes, it is only those items of a
	// list that no filling can change.
	Value string
	// Verbatim holds the arguments where repeats cannot be folded, because the flag
	// is unknown or its value has holes. It is nil otherwise.
	Verbatim []Arg

	Replaces bool // in a merge, its items replace those of the layers below
	Blank    bool // a spec has "" for its list, as an unset chart value leaves
	Marks    Marks
	Origins  []Origin // for messages only
}

// Marks say how a flag was given to an installer, where that decides what becomes of
// the installer's own value. They count when the set is written for the same installer.
type Marks uint8

// The marks. Each one's number is hashed, and so never changes. A new mark takes a new bit.
const (
	Appended      Marks = 1 // it follows the installer's own value
	Prepended     Marks = 2 // it comes before that
	Extending     Marks = 4 // it adds to what the installer's earlier files give
	ExtraArgument Marks = 8 // taints as a plain argument, which leaves the installer's default taints
)

// Has reports whether m includes the mark.
func (m Marks) Has(mark Marks) bool { return m&mark != 0 }

// An Arg is one of kubelet's arguments.
type Arg struct {
	Name  string
	Value hole.Text
	Bare  bool // it has no "=" and no value, as only an unknown flag may
}

// String returns the argument, with any placeholders as they were written.
func (a Arg) String() string { return string(a.appendTo(make([]byte, 0, 128))) }

func (a *Arg) appendTo(b []byte) []byte {
	b = append(b, "--"...)
	b = append(b, a.Name...)
	if a.Bare {
		return b
	}
	b = append(b, '=')
	return append(b, a.Value.String()...)
}

// Argv returns the text of each argument. They share one allocation.
func Argv(args []Arg) []string {
	buffer := make([]byte, 0, 1024)
	ends := make([]int, 0, 32)
	for i := range args {
		buffer = args[i].appendTo(buffer)
		ends = append(ends, len(buffer))
	}
	all := string(buffer)
	argv := make([]string, len(args))
	start := 0
	for i, end := range ends {
		argv[i] = all[start:end]
		start = end
	}
	return argv
}

// Open reports whether g's value has holes.
func (g *Given) Open() bool {
	return slices.ContainsFunc(g.Verbatim, func(a Arg) bool { return !a.Value.Known() })
}

// AppendArgs appends the arguments that give kubelet g.
func (g *Given) AppendArgs(args []Arg) []Arg {
	if g.Verbatim != nil {
		return append(args, g.Verbatim...)
	}
	return g.appendValue(args, hole.Literal(g.Grammar.Write(g.Value)))
}

func (g *Given) appendValue(args []Arg, value hole.Text) []Arg {
	if !g.Grammar.OneEach {
		return append(args, Arg{Name: g.Name, Value: value})
	}
	for piece := range g.Grammar.Pieces(value) {
		args = append(args, Arg{Name: g.Name, Value: piece.Text})
	}
	return args
}

// values returns the value of each of g's arguments.
func (g *Given) values() []hole.Text {
	var values []hole.Text
	for _, arg := range g.AppendArgs(nil) {
		values = append(values, arg.Value)
	}
	return values
}

// FoldedArgs returns g's arguments for a route that does not keep the order of
// repeats. The repeats of a list with holes become one, in which a later key wins.
func (g *Given) FoldedArgs() []Arg {
	if len(g.Verbatim) < 2 || !g.Grammar.InPieces() {
		return g.AppendArgs(nil)
	}
	merged, _ := g.Grammar.MergeOpen(g.values())
	return g.appendValue(nil, merged)
}

// Text returns g's value as one text, with those of several arguments joined by commas.
func (g *Given) Text() string {
	if g.Verbatim == nil {
		return g.Grammar.Write(g.Value)
	}
	return hole.Join(",", g.values()...).String()
}

// Same reports whether g and other give kubelet the same arguments.
func (g *Given) Same(other *Given) bool {
	sameArg := func(a, b Arg) bool { return a.String() == b.String() && a.Value.Holes() == b.Value.Holes() }
	return g.Name == other.Name && g.Value == other.Value && slices.EqualFunc(g.Verbatim, other.Verbatim, sameArg)
}

// Keys yields each key of g's list that has no hole. In a list of words, each is a key.
func (g *Given) Keys(yield func(string) bool) {
	if g.Verbatim == nil || !g.Grammar.InPieces() {
		g.Grammar.Items.Items(g.Value)(func(it list.Item) bool { return yield(it.Key) })
		return
	}
	g.pieces(func(p grammar.Piece) bool { return !p.Key.Known() || yield(p.Key.String()) })
}

// OpenKeys yields each piece of g's list whose key has a hole.
func (g *Given) OpenKeys(yield func(grammar.Piece) bool) {
	if g.Grammar.InPieces() {
		g.pieces(func(p grammar.Piece) bool { return p.Key.Known() || yield(p) })
	}
}

// KeysOfHoles returns each key of g's map that has no hole, while its value has one.
func (g *Given) KeysOfHoles() (keys []string) {
	if g.Grammar.InPieces() {
		g.pieces(func(p grammar.Piece) bool {
			if p.Key.Known() && !p.Text.Known() {
				keys = append(keys, p.Key.String())
			}
			return true
		})
	}
	return keys
}

func (g *Given) pieces(yield func(grammar.Piece) bool) {
	for _, arg := range g.Verbatim {
		for p := range g.Grammar.Pieces(arg.Value) {
			if !yield(p) {
				return
			}
		}
	}
}
