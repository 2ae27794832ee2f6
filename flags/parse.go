package flags

import (
	"fmt"

	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Parse reads kubelet's arguments, without the program's name, as kubelet does.
// It checks syntax and each flag's grammar; what depends on the release, such as
// whether a flag exists, is left to [Set.Check].
func Parse(argv []string) (Set, error) {
	var b setting.Builder
	b.AddArgv(argv)
	return finish(b.Finish())
}

// A Pair is a flag's name, without dashes, and its value. It converts to
// kubeadm's Arg.
type Pair struct {
	// Name is the flag's name, without dashes.
	Name string `json:"name" yaml:"name"`
	// Value is the flag's value, with no quotes around it.
	Value string `json:"value" yaml:"value"`
}

// GoString hides a value that [Set.String] hides, for the verb %#v.
func (p Pair) GoString() string {
	return fmt.Sprintf("flags.Pair{Name:%q, Value:%q}", p.Name, setting.Lookup(p.Name).Shown(p.Value))
}

// Format prints p as package fmt prints any struct, but hides a value that [Set.String] hides.
func (p Pair) Format(state fmt.State, verb rune) {
	if verb == 'v' && state.Flag('#') {
		fmt.Fprint(state, p.GoString())
		return
	}
	type plain Pair // which has no methods
	fmt.Fprintf(state, fmt.FormatString(state, verb), plain{p.Name, setting.Lookup(p.Name).Shown(p.Value)})
}

// FromPairs reads each pair as kubelet reads --name=value, repeats included.
func FromPairs(pairs []Pair) (Set, error) {
	var b setting.Builder
	for i, pair := range pairs {
		b.AddPair(pair.Name, pair.Value, report.Index(i))
	}
	return finish(b.Finish())
}
