package preset

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// A Row is what an installer does to one setting.
type Row struct {
	Setting kubelet.Setting
	// Since and Before are minor releases of kubelet. The row holds from the first on, and no longer
	// in the second. Zero sets no bound.
	Since, Before int
	// UnlessFlag is a setting whose flag, if the user gives it, makes the installer leave the row out.
	UnlessFlag kubelet.Setting

	State State
	// Value is the canonical text of the setting's flag. A list or map that has no flag is JSON.
	// If the state is Unknown, Value holds only those items of a list or map that are sure to be there.
	Value string
	// UnknownKeys are the keys that an Unknown map has besides, with commas between them.
	// With none named, it may have any.
	UnknownKeys string

	Rule Rule
	// Needed says that the node needs the value, so that a user's flag or field that discards it is reported.
	// A list or map is discarded if it loses one of the keys that the row names or, with none named, at any rate.
	// To give a key another value is not to discard it.
	Needed bool
	// Mild makes a warning of what is reported about the row, which is otherwise an error that can be waived.
	Mild bool
	// Advice ends each such message. It says what is at stake, or what to write instead.
	Advice string

	// By names the installer that gives the row, if that is not the preset's own.
	By string
}

// Unknowns returns what is not known of the value: with all, any part, and otherwise the values of some keys.
func (r *Row) Unknowns() (all bool, keys []string) {
	if r.UnknownKeys == "" {
		return r.State != Known, nil
	}
	return false, strings.Split(r.UnknownKeys, ",")
}

// A State says how much is known of a row's value.
type State uint8

// The states.
const (
	Known   State = iota // it is the same on every node
	Unknown              // the installer works it out from the machine
	Unseen               // it names something that we were not shown, such as the installer's own config file
)

// A Rule says what an installer does if the user gives it the same setting in the same way:
// a flag for a flag, or a field for a field of the same file. To merge a list that has no
// keys, as any list in a file, is to give the items of both.
type Rule uint8

// The rules.
const (
	Yields      Rule = iota // the user's value replaces the row's
	MergesUnder             // the two merge by key, and the user's entries win
	MergesOver              // the two merge by key, and the row's entries win
	Overwrites              // the row's value replaces the user's
	Ignores                 // the user's value never reaches kubelet, and the row has none
	// AsMarked is MergesUnder for a flag that the user marks as appended, MergesOver for one
	// that is marked as prepended, and otherwise Yields.
	AsMarked
)

// Rows are the rows of one command line or file. Of those for one setting and release, the last counts.
type Rows []Row

// Find returns the row that counts for a setting in a release, or nil.
func (rows Rows) Find(s kubelet.Setting, release int) *Row {
	for i := len(rows) - 1; i >= 0; i-- {
		row := &rows[i]
		if row.Setting == s && release >= row.Since && (row.Before == 0 || release < row.Before) {
			return row
		}
	}
	return nil
}

// In yields the rows that count in a release.
func (rows Rows) In(release int) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		for i := range rows {
			if row := &rows[i]; rows.Find(row.Setting, release) == row && !yield(row) {
				return
			}
		}
	}
}

// with returns rows and then those of over that it lacks, which are put down to an installer.
func (rows Rows) with(over Rows, by string) Rows {
	rows = slices.Clip(rows)
	for _, row := range over {
		row.By = cmp.Or(row.By, by)
		if !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	return rows
}
