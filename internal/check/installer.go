package check

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
)

// This file holds what is said of the user's settings and the installer's, where one displaces the other.

// checkInstaller reports the user's values that the installer keeps from kubelet, and the
// installer's that the user discards though the node needs them.
func (c *checker) checkInstaller() {
	for _, clash := range c.table.Clashes {
		c.reportClash(clash)
	}
	for s := range c.table.Needed {
		for _, row := range slices.Backward(c.table.Rows(s)) {
			if row.Needed && c.reportDiscarded(row) {
				break
			}
		}
	}
}

func (c *checker) reportClash(clash resolve.Clash) {
	row, installer := clash.Row, c.table.Installer(clash.Row)
	what := "the value"
	if clash.Key != "" {
		what = report.Quote(clash.Key)
	}
	var cause string
	switch {
	case row.Rule == preset.Ignores:
		cause = installer + " never passes this setting on to kubelet"
	case clash.Kind == resolve.Unread:
		cause = "kubelet takes only one, and so loses the fields that " + installer + " writes to " + report.Quote(row.Value)
	case clash.Kind == resolve.ByFlag:
		cause = installer + " hides " + what + " with its own --" + row.Setting.FlagName() + ", which gives " +
			valueOf(row, clash.Key)
	default:
		cause = installer + " overwrites " + what + " with " + valueOf(row, clash.Key)
	}
	p := aboutRow(row, clash.Key, cause)
	if clash.Flag == nil {
		p.Source, p.Field = clash.At, row.Setting.FieldPath()
	}
	c.add(clash.Flag, p)
}

// valueOf spells what a row gives its setting or, with a key, that entry of its map.
func valueOf(row *preset.Row, key string) string {
	value, isKnown := row.Value, row.State == preset.Known
	if key != "" {
		value, isKnown = row.Setting.Grammar().Items.Lookup(row.Value, key)
	}
	switch {
	case !isKnown:
		return "a value of its own"
	case value == "":
		return "an empty value"
	}
	return report.Quote(value)
}

// aboutRow returns a problem with which kubelet starts, but lacks a value of the user's or of a row.
func aboutRow(row *preset.Row, key, cause string) kubeletargs.Problem {
	if row.Advice != "" {
		cause += "; " + row.Advice
	}
	return kubeletargs.Problem{Code: kubeletargs.Dropped, Strict: !row.Mild, Warning: row.Mild, Key: key, Cause: cause}
}

// reportDiscarded reports the user's flag or field that discards what a row gives, and returns whether there is one.
func (c *checker) reportDiscarded(row *preset.Row) bool {
	isOfRow := func(clash resolve.Clash) bool { return clash.Row == row && clash.Kind == resolve.Unread }
	if slices.ContainsFunc(c.table.Clashes, isOfRow) {
		return true // which has been reported
	}
	s := row.Setting
	flag, field := c.table.UsersFlag(s), c.table.Config.Lookup(s)
	if flag != nil && flag.IsIgnored() {
		flag = nil
	}
	if flag == nil && (field == nil || field.Written == nil || c.table.InstallersFlag(s) != nil) {
		return false
	}
	lost, isLost := c.lostOf(row)
	if !isLost {
		return false
	}
	installer := c.table.Installer(row)
	if lost == "" {
		lost = "the value that " + installer + " gives"
	} else {
		lost = report.Quote(lost) + ", which " + installer + " gives"
	}
	if flag != nil {
		c.add(flag, aboutRow(row, "", "the flag discards "+lost))
		return true
	}
	p := aboutRow(row, "", "the field discards "+lost)
	p.Source, p.Field = field.Written[len(field.Written)-1].Source, s.FieldPath()
	c.add(nil, p)
	return true
}

// lostOf reports whether kubelet surely lacks a part of a row's value, and returns that part if it is known.
func (c *checker) lostOf(row *preset.Row) (lost string, isLost bool) {
	a := c.get(row.Setting)
	items := row.Setting.Grammar().Items
	all, unknownKeys := row.Unknowns()
	switch {
	case all && row.Value == "", items == nil && strings.IndexAny(row.Value, "[{") == 0:
		return "", !slices.Contains(c.table.RowsInEffect(row.Setting), row)
	case items == nil:
		return row.Value, !a.open && a.text != row.Value
	case c.mayHaveAnyKey(a):
		return "", false
	}
	has := map[string]bool{}
	for it := range a.items {
		has[resolve.KeyOf(it)] = true
	}
	openKeys := c.table.OpenKeys(row.Setting)
	var missing []string
	for it := range items.Items(row.Value) {
		if !has[resolve.KeyOf(it)] && !slices.Contains(openKeys, it.Key) {
			missing = append(missing, resolve.KeyOf(it))
		}
	}
	for _, key := range unknownKeys {
		if !has[key] && !slices.Contains(openKeys, key) {
			missing = append(missing, key)
		}
	}
	slices.Sort(missing)
	return strings.Join(missing, ","), missing != nil
}

// mayHaveAnyKey reports whether a placeholder of the user's, or a fault, hides which keys a list has.
func (c *checker) mayHaveAnyKey(a answer) bool {
	if flag := c.table.UsersFlag(a.setting); flag != nil {
		for range flag.OpenKeys {
			return true
		}
		return flag.Open() && !flag.Grammar.InPieces()
	}
	v := c.table.Config.Lookup(a.setting)
	return v.Invalid || v.Open && v.OpenEntries == nil
}

// blameUser records p, a rule that the installer's value for the subject breaks, at the first of the others
// that the user gave. If there is none, the installer's own values are at odds, and the user can do nothing.
func (c *checker) blameUser(subject answer, p kubeletargs.Problem, others []answer) {
	i := slices.IndexFunc(others, func(a answer) bool { return a.given != nil })
	rows := c.table.RowsInEffect(subject.setting)
	if i < 0 || rows == nil || subject.setting == kubelet.None {
		return
	}
	sets := c.table.Installer(rows[len(rows)-1]) + " sets " + subject.name()
	if !subject.open && subject.text != "" {
		sets += " to " + report.Quote(subject.text)
	}
	p.Cause, p.Key, p.Fix = sets+": "+p.Cause, others[i].key, ""
	subject.open = false // the rule has gone by what is sure of it
	c.broken(others[i], p, append(slices.Clone(others), subject)...)
}

// isInstallersKey reports whether a key of a map is there only because the installer gives it.
func (c *checker) isInstallersKey(a answer, key string) bool {
	if c.table.RowsInEffect(a.setting) == nil {
		return false
	}
	if flag := c.table.UsersFlag(a.setting); flag != nil && hasKey(flag, key) {
		return false
	}
	v := c.table.Config.Lookup(a.setting)
	return v == nil || !v.HasWrittenKey(key)
}

// warnOfLaterRows warns of each error that the newest release has, and would not have with the installer's rows for
// c's release. An input that names no release would otherwise pass in silence. The later releases are newest first.
func (c *checker) warnOfLaterRows(later []*checker) {
	if len(later) == 0 || c.Flags.Preset().Installer == "" || !c.wantsWarnings() {
		return
	}
	newest := later[0]
	withOldRows := newCheckerWithRows(c.Input, newest.minor, c.minor)
	withOldRows.run()
	for _, p := range newest.Problems() {
		if p.Warning || c.hasErrorLike(p) || withOldRows.hasErrorLike(p) {
			continue
		}
		since := newest.minor
		for i := 0; i < len(later) && later[i].hasErrorLike(p); i++ {
			since = later[i].minor
		}
		p.Code, p.Warning, p.Strict = kubeletargs.GoingAway, true, false
		p.Cause = "from kubelet " + kubelet.ReleaseName(since) + " this is an error: " + p.Cause
		c.add(nil, p)
	}
}

// hasErrorLike reports whether c has found an error of p's code and subject, in whatever words.
func (c *checker) hasErrorLike(p kubeletargs.Problem) bool {
	return slices.ContainsFunc(c.Problems(), func(own kubeletargs.Problem) bool {
		isOfSubject := own.Source == p.Source && own.Flag == p.Flag && own.Field == p.Field && own.Key == p.Key
		return !own.Warning && own.Code == p.Code && isOfSubject
	})
}
