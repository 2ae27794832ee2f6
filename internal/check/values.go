package check

import (
	"strconv"
	"strings"
	"time"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// checkValue applies the rules that concern one setting alone.
func (c *checker) checkValue(a answer) {
	row := a.setting.Row()
	if row.Range != nil && c.minor >= row.Range.Since {
		c.checkRange(a, row.Range)
	}
	if row.Required && a.isEmpty() {
		c.invalid(a, "the value is empty")
	}
	if row.Choices != nil && (a.isFilled() || !row.Optional) {
		if f := oneOf(a, row.Choices...); f != nil {
			f.Strict = row.Unchecked
			c.fault(a, "", f)
		}
	}
	if row.Keys != nil {
		c.checkKeys(a, kubeletargs.InvalidKey, row.Keys.Noun, row.Keys.Names)
	}
	if a.given.Grammar == &grammar.Text && strings.Contains(a.text, " --") {
		c.warn(a, kubeletargs.Dropped, "", `the value holds " --", as if two flags had been joined into one argument`)
	}
	if check := valueRules[a.setting]; check != nil {
		check(c, a)
	}
}

func (c *checker) checkRange(a answer, r *kubelet.Range) {
	n, known := a.integer()
	format := func(bound int64) string { return strconv.FormatInt(bound, 10) }
	if a.given.Grammar == &grammar.Duration {
		var d time.Duration
		d, known = a.duration()
		n = int64(d)
		format = func(bound int64) string { return time.Duration(bound).String() }
	}
	if known && r.Min <= n && n <= r.Max || !known && !startsOutside(a, r) {
		return
	}
	value := report.Clip(a.written().String())
	switch {
	case r.Max != kubelet.Unbounded:
		c.invalid(a, "%s is not between %s and %s", value, format(r.Min), format(r.Max))
	case r.Min == 1:
		c.invalid(a, "%s is not above zero", value)
	default:
		c.invalid(a, "%s is below the minimum of %s", value, format(r.Min))
	}
}

// startsOutside reports whether the digits before a placeholder are already out of
// range. More digits only take an integer further from zero.
func startsOutside(a answer, r *kubelet.Range) bool {
	n, err := strconv.ParseInt(a.written().Head(), 10, 64)
	if err != nil || a.given.Grammar == &grammar.Duration {
		return false
	}
	return n > 0 && n > r.Max || n < 0 && n < r.Min
}

// oneOf returns the fault of a value that is none of the choices, whatever is filled in.
func oneOf(a answer, choices ...string) *report.Fault {
	if a.open && a.written().Fits(hole.OneOf(choices...)) {
		return nil
	}
	return report.OneOf(kubeletargs.InvalidValue, "value", a.written().String(), choices...)
}

// checkKeys records each key of a list that is none of the choices, whatever is filled in.
func (c *checker) checkKeys(a answer, code kubeletargs.Code, noun string, choices []string) {
	for key := range c.keys(a) {
		if c.Full() {
			return
		}
		c.fault(a, key, report.OneOf(code, noun, key, choices...))
	}
	for piece := range a.given.OpenKeys {
		if !a.given.Grammar.KeyFits(piece, hole.OneOf(choices...)) {
			key := piece.Key.String()
			c.fault(a, key, report.OneOf(code, noun, key, choices...))
		}
	}
}

// checkInformational refuses --help and --version, at which kubelet prints and exits
// (verflag.PrintAndExitIfRequested). --version=v1.34.3-custom only renames the release.
func (c *checker) checkInformational(a answer) {
	on, err := strconv.ParseBool(a.text)
	renames := a.setting == kubelet.Version && strings.HasPrefix(a.text, "v"+kubelet.ReleaseName(c.minor)+".")
	if !a.open && !renames && (on || err != nil) {
		c.invalid(a, "with this flag kubelet exits at once")
		return
	}
	// kubeletConfigFlagPrecedence parses the flags again, with a set that lacks this one.
	readsFiles := c.hasMainFile() || c.get(kubelet.ConfigDir).isFilled()
	if a.setting == kubelet.Help && readsFiles {
		c.conflict(a, "", "with a config file, kubelet exits at this flag even if it is false")
	}
}

// checkRunOnce refuses a mode that ValidateKubeletConfiguration no longer allows.
func (c *checker) checkRunOnce(a answer) {
	if a.is("true") && c.release >= 32 {
		c.invalid(a, "kubelet refuses this mode from 1.32 on")
	}
}
