package report

import (
	"iter"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// Nearest returns the choice that name most likely misspells, or "" if none is close.
func Nearest(name string, choices iter.Seq[string]) string {
	if len(name) > maxShown {
		return ""
	}
	name = chars.Fold(name)
	best, limit := "", min(len(name)/3, 4)
	for choice := range choices {
		folded := chars.Fold(choice)
		if abs := max(len(name)-len(folded), len(folded)-len(name)); abs > limit {
			continue
		}
		if d := distance(name, folded); d <= limit {
			best, limit = choice, d-1
		}
	}
	return best
}

// distance counts the bytes to insert, delete or change, and the neighbours to
// swap, to turn a into b.
func distance(a, b string) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, above, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range above {
		above[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, above, row = above, row, older
	}
	return above[len(b)]
}
