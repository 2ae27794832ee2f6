package check

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// An answer is what a rule is told of a setting.
type answer struct {
	setting kubelet.Setting
	given   *setting.Given // nil for the default

	// text is the canonical value, or the default. If the answer is open, it holds
	// only the items of a list that no filling can change.
	text string
	key  string // of a feature gate, whose answer is for that one entry

	byField bool // messages call the setting by its field
	open    bool // it is unknown or invalid, so a rule that depends on it stays silent
	unseen  bool // flags or a file that were not shown may change it, so such a rule only warns
}

// get returns the answer for a setting.
func (c *checker) get(s kubelet.Setting) answer {
	e := c.table.Get(s)
	return answer{
		setting: s,
		given:   e.Given,
		text:    e.Value,
		byField: e.From == resolve.FromField || e.Given == nil && c.table.HasField(s),
		open:    e.State == resolve.Unknown || e.State == resolve.Invalid, // the fault has been reported
		unseen:  e.State == resolve.Unseen,
	}
}

// sure returns a without its doubts, for a rule that holds whatever is filled in or added.
func (a answer) sure() answer {
	a.open, a.unseen = false, false
	return a
}

// gives reports whether the user or the installer gives a setting, and does not leave it to kubelet's default.
func (c *checker) gives(s kubelet.Setting) bool { return c.table.IsSet(s) }

// keys yields each key of a given list that has no placeholder, though its value may have one.
func (c *checker) keys(a answer) iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range a.given.Keys {
			if !yield(key) {
				return
			}
		}
		if !a.open || a.given.Open() { // whose pieces have those keys too
			return
		}
		for _, key := range c.table.OpenKeys(a.setting) {
			if !yield(key) {
				return
			}
		}
	}
}

// name returns what messages call the setting.
func (a answer) name() string {
	if a.byField || a.setting.FlagName() == "" {
		return a.setting.FieldPath()
	}
	return "--" + a.setting.FlagName()
}

// is reports whether the value is surely the given one.
func (a answer) is(value string) bool { return !a.open && a.text == value }

// isEmpty reports whether the value is surely empty.
func (a answer) isEmpty() bool { return a.is("") }

// isFilled reports whether the value is surely not empty.
func (a answer) isFilled() bool { return a.text != "" || a.open && a.written().Literals() != "" }

// anyValue spells a value of which no part is known. No rule can find fault with that, so it is in no message.
const anyValue = "?"

// written returns the value with its holes. Of repeats that are kept apart, it is the last.
func (a answer) written() hole.Text {
	if a.given != nil && a.given.Verbatim != nil {
		return a.given.Verbatim[len(a.given.Verbatim)-1].Value
	}
	if a.open {
		return hole.Of(anyValue)
	}
	return hole.Literal(a.text)
}

// integer returns the value, and false if it has a placeholder.
func (a answer) integer() (int64, bool) {
	n, err := strconv.ParseInt(a.text, 0, 64)
	return n, err == nil
}

// duration returns the value, and false if it has a placeholder.
func (a answer) duration() (time.Duration, bool) {
	d, err := time.ParseDuration(a.text)
	return d, err == nil
}

// items yields the items of a list that no filling can change.
func (a answer) items(yield func(list.Item) bool) { a.setting.Grammar().Items.Items(a.text)(yield) }

// lookup returns the value that a map surely has for a key.
func (a answer) lookup(key string) (string, bool) {
	return a.setting.Grammar().Items.Lookup(a.text, key)
}

// blame returns the first of the answers that was given, where a rule breaks between them.
func blame(answers ...answer) answer {
	for _, a := range answers {
		if a.given != nil {
			return a
		}
	}
	return answers[0]
}

// broken records p, a rule that the subject breaks. If one of the others could
// mend that, it says nothing of a placeholder, and only warns of what is unseen.
func (c *checker) broken(subject answer, p kubeletargs.Problem, others ...answer) {
	if slices.ContainsFunc(others, func(a answer) bool { return a.open }) {
		return
	}
	if subject.given == nil {
		c.blameUser(subject, p, others)
		return
	}
	if !p.Warning && slices.ContainsFunc(others, func(a answer) bool { return a.unseen }) {
		p.Warning = true
		p.Cause += ", unless other flags or a config file see to that"
	}
	c.record(subject, p)
}

// conflict records a broken rule between settings.
func (c *checker) conflict(subject answer, key, cause string, others ...answer) {
	c.broken(subject, kubeletargs.Problem{Code: kubeletargs.Conflict, Key: key, Cause: cause}, others...)
}

// needs records that what is said of the subject needs another setting, if that is empty.
func (c *checker) needs(subject answer, what string, other kubelet.Setting) {
	if needed := c.get(other); !needed.isFilled() {
		c.conflict(subject, "", what+" needs "+needed.name(), needed)
	}
}

// invalid records a value with which kubelet would exit.
func (c *checker) invalid(a answer, format string, args ...any) {
	c.broken(a, kubeletargs.Problem{Code: kubeletargs.InvalidValue, Cause: fmt.Sprintf(format, args...)})
}

// useless records a value with which kubelet would start, but could not work.
func (c *checker) useless(a answer, format string, args ...any) {
	c.broken(a, kubeletargs.Problem{Code: kubeletargs.InvalidValue, Strict: true, Cause: fmt.Sprintf(format, args...)})
}

// warn records something that is worth reading.
func (c *checker) warn(a answer, code kubeletargs.Code, key, cause string) {
	c.broken(a, kubeletargs.Problem{Code: code, Warning: true, Key: key, Cause: cause})
}

// fault records f, if there is one, as a problem with a value or with one key of it.
func (c *checker) fault(a answer, key string, f *report.Fault) {
	if f == nil {
		return
	}
	if f.Fix != "" && f.Code == kubeletargs.InvalidKey {
		f.Fix = a.renamed(key, f.Fix)
	}
	c.broken(a, kubeletargs.Problem{Code: f.Code, Strict: f.Strict, Key: key, Cause: f.Cause, Fix: f.Fix})
}

// renamed returns the item of a map under another key, or "" if its value is not known.
func (a answer) renamed(key, to string) string {
	value, known := a.lookup(key)
	if !known {
		return ""
	}
	return a.given.Grammar.Items.Join(list.Item{Key: to, Value: value})
}
