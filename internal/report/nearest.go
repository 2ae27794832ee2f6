package report

import (
	"iter"
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// Nearest returns the choice that name most likely misspells, or "" if none is close.
func Nearest(name string, choices iter.Seq[string]) string {
	best, limit := "", maxSlips
	for choice := range choices {
		if n, isNear := slips(name, choice, limit); isNear {
			best, limit = choice, n-1
		}
	}
	return best
}

// IsNear reports whether name is the one that was meant, or likely misspells it.
func IsNear(name, meant string) bool {
	_, isNear := slips(name, meant, maxSlips)
	return isNear
}

const maxSlips = 4

// slips returns how many slips make name of what was meant, letter case and joints
// aside, and whether they are within the limit and few for a name of that length.
func slips(name, meant string, limit int) (n int, isNear bool) {
	if len(name) > maxShown {
		return 0, false
	}
	a := chars.AppendFolded(make([]byte, 0, maxShown), name)
	b := chars.AppendFolded(make([]byte, 0, maxShown), meant)
	limit = min(limit, len(a)/3)
	n = distance(a, b, limit)
	return n, n <= limit
}

// distance counts the bytes to insert, delete or change, and the neighbours to
// swap, to turn a into b. It stops once the count is sure to be past the limit.
func distance(a, b []byte, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] { // a shared end, such as "Configuration", costs nothing
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	n := len(b) + 1
	rows := slices.Grow(make([]int, 0, 128), 3*n)
	older, above, row := rows[:n], rows[n:2*n], rows[2*n:3*n]
	for j := range above {
		above[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		if slices.Min(row) > limit && slices.Min(above) >= limit { // a swap reaches back two rows
			return limit + 1
		}
		older, above, row = above, row, older
	}
	return above[len(b)]
}

// Slips returns how many slips make name of what was meant, if it [IsNear].
func Slips(name, meant string) int {
	n, _ := slips(name, meant, maxSlips)
	return n
}
