package flags

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Argv returns the canonical arguments, without the program's name: --name=value,
// in order of name. It refuses a set in which [Set.Check] finds an error.
func (s Set) Argv(t Target) ([]string, error) {
	if err := s.check(t, errorsOnly).Err(); err != nil {
		return nil, err
	}
	argv := make([]string, 0, len(s.entries))
	for _, e := range s.entries {
		argv = e.grammar.appendArgs(argv, e.name, e.value)
	}
	return argv, nil
}

// Check returns what the target's kubelet would refuse in s, at start-up or
// later, together with warnings. The set is judged over kubelet's defaults. What
// depends on the machine, such as whether a file or a CPU exists, is not judged.
func (s Set) Check(t Target) kubeletargs.Problems {
	return slices.Concat(s.warnings, s.check(t, 0))
}

// A mode adjusts a check.
type mode uint8

const (
	errorsOnly mode = 1 << iota
	asFile          // the set is about to be moved into a config file
)

func (s Set) check(t Target, m mode) kubeletargs.Problems {
	minor := catalog.Newest
	if t.Version != "" {
		var err error
		if minor, err = kubelet.ParseRelease(t.Version); err != nil {
			return slices.Concat(s.problems, kubeletargs.ProblemsOf(err))
		}
	}
	best := s.checker(t, m, minor)
	for i := range s.entries {
		best.checkLength(&s.entries[i])
	}
	if best.objects() {
		return best.located() // what is too long is not worth reading
	}
	best.run()
	// With no version, the release that objects least speaks for all.
	for minor--; t.Version == "" && minor >= catalog.Oldest && best.objects(); minor-- {
		c := s.checker(t, m, minor)
		if c.run(); c.Errors() < best.Errors() {
			best = c
		}
	}
	return best.located()
}

// A checker judges one set for one release.
type checker struct {
	report.Report
	Target
	mode
	set     Set
	minor   int    // the release asked for
	release int    // the nearest in the catalogue
	gates   string // the value of --feature-gates
	hasFile bool   // the set names a config file or folder, which is not seen
}

func (s Set) checker(t Target, m mode, minor int) *checker {
	c := &checker{Target: t, mode: m, set: s, minor: minor, release: min(max(minor, catalog.Oldest), catalog.Newest)}
	c.gates, c.hasFile = c.given(gatesFlag), s.namesConfig()
	for _, p := range s.problems {
		c.Add(p)
	}
	return c
}

// objects reports whether there are errors beyond those that the set came with.
func (c *checker) objects() bool { return c.Errors() > len(c.set.problems) }

func (c *checker) run() {
	for i := 0; i < len(c.set.entries) && !c.Full(); i++ {
		if e := &c.set.entries[i]; c.exists(e) {
			c.checkValue(e)
		}
	}
	for _, rule := range rules {
		rule(c)
	}
}

func (s Set) namesConfig() bool {
	file, dir := s.find("config"), s.find("config-dir")
	return file != nil && file.value != "" || dir != nil && dir.value != ""
}

func (c *checker) checkLength(e *entry) {
	if e.name != headersFlag && len(e.name)+len(e.value) < report.MaxArg/2 {
		return // only headers are stored in much less room than their argument takes
	}
	for _, arg := range e.grammar.appendArgs(nil, e.name, e.value) {
		if len(arg) > report.MaxArg {
			c.errorf(kubeletargs.Limit, e.name, "", "the argument has %d bytes, and Linux passes at most %d", len(arg), report.MaxArg)
			return
		}
	}
}

// wants reports whether a problem would be kept, so that its words need not be found.
func (c *checker) wants(code kubeletargs.Code, warning bool) bool {
	if warning {
		return c.mode&errorsOnly == 0 && !c.FullOfWarnings() && !slices.Contains(c.Waive, code)
	}
	return !c.Full() && !slices.Contains(c.Waive, code)
}

func (c *checker) add(p kubeletargs.Problem) {
	if c.wants(p.Code, p.Warning) {
		c.Add(p)
	}
}

// located returns the problems, each at the place where its flag was written.
func (c *checker) located() kubeletargs.Problems {
	problems := c.Problems()
	for i := len(c.set.problems); i < len(problems); i++ {
		p := &problems[i]
		e := c.set.find(p.Flag)
		if e == nil {
			continue
		}
		e.locate(p)
		if p.Code == kubeletargs.InvalidValue && p.Key == "" && report.Secret(e.value) {
			*p = conceal(*p)
		}
		if p.Text != "--"+e.name && (report.SecretFlag(e.name) || report.Secret(p.Text)) {
			p.Text = ""
		}
	}
	return problems
}

func (c *checker) errorf(code kubeletargs.Code, flag, key, format string, args ...any) {
	c.add(kubeletargs.Problem{Code: code, Flag: flag, Key: key, Cause: fmt.Sprintf(format, args...)})
}

func (c *checker) warnf(code kubeletargs.Code, flag, key, format string, args ...any) {
	if c.wants(code, true) {
		c.add(kubeletargs.Problem{Code: code, Warning: true, Flag: flag, Key: key, Cause: fmt.Sprintf(format, args...)})
	}
}

// fault records f, if there is one, as a problem with a flag's value or key.
func (c *checker) fault(flag, key string, f *report.Fault) {
	if f == nil {
		return
	}
	if e := c.set.find(flag); f.Fix != "" && f.Code == kubeletargs.InvalidKey {
		f.Fix = e.renamed(key, f.Fix)
	}
	c.add(kubeletargs.Problem{Code: f.Code, Flag: flag, Key: key, Cause: f.Cause, Fix: f.Fix})
}

// renamed returns the item of a map under another key.
func (e *entry) renamed(key, to string) string {
	value, _ := e.keys().Lookup(e.value, key)
	return e.keys().Join(list.Item{Key: to, Value: value})
}

// conflict records a broken rule across flags. It is only a warning if flags or a
// file that are not seen could mend it, by setting one of the others.
func (c *checker) conflict(flag, key, cause string, others ...string) {
	c.unless(slices.ContainsFunc(others, c.unseen), kubeletargs.Problem{Code: kubeletargs.Conflict, Flag: flag, Key: key, Cause: cause})
}

// unless records p: as a warning if it may be settled where we cannot see.
func (c *checker) unless(elsewhere bool, p kubeletargs.Problem) {
	if p.Warning = elsewhere; elsewhere {
		p.Cause += ", unless other flags or a config file see to that"
	}
	c.add(p)
}

// unseen reports whether something outside the set may give the flag its value, or add to it.
func (c *checker) unseen(name string) bool {
	if e := c.set.find(name); e != nil {
		return c.incomplete(name) && e.keys() != nil // a flag replaces a file's field whole
	}
	return c.incomplete(name) || c.hasFile && catalog.FindFlag(name).Field != ""
}

// incomplete reports whether more may be said of the flag: by other flags, or by input that was at fault.
func (c *checker) incomplete(name string) bool {
	return c.Partial || slices.ContainsFunc(c.set.problems, func(p kubeletargs.Problem) bool {
		return p.Flag == name || p.Flag == "" && p.Code != kubeletargs.InvalidKey
	})
}

func (c *checker) has(name string) bool { return c.set.find(name) != nil }

// text returns the value of a known flag, or its default.
func (c *checker) text(name string) string {
	if e := c.set.find(name); e != nil {
		return e.value
	}
	return strings.Trim(catalog.FindFlag(name).Default, "[]")
}

// given returns the value of a flag, or "" if the set lacks it.
func (c *checker) given(name string) string {
	if e := c.set.find(name); e != nil {
		return e.value
	}
	return ""
}

// The values below were checked when the set was built.

func integerOf(value string) int64 {
	n, _ := strconv.ParseInt(value, 0, 64)
	return n
}

func durationOf(value string) time.Duration {
	d, _ := time.ParseDuration(value)
	return d
}
