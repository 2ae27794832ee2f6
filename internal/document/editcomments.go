package document

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A comment runs from its "#" to the end of its line.
type comment struct {
	offset, line int
	text         string // without blanks at its end
}

// LostComments returns the line of each comment in a YAML text that another text lacks.
func LostComments(before, after []byte) []int {
	kept := map[string]int{}
	for _, c := range findComments(string(WithoutLoneCR(after))) {
		kept[c.text]++
	}
	var lines []int
	for _, c := range findComments(string(WithoutLoneCR(before))) {
		if kept[c.text]--; kept[c.text] < 0 {
			lines = append(lines, c.line)
		}
	}
	return lines
}

// findComments returns the comments of a YAML text, in order.
func findComments(text string) []comment {
	if !strings.Contains(text, "#") || json.Valid([]byte(strings.TrimPrefix(text, byteOrderMark))) {
		return nil
	}
	isData := hashesInData(text)
	var comments []comment
	offset, number := 0, 1
	for line := range strings.Lines(text) {
		for i := range len(line) {
			if startsHashes(line, i) && !isData[offset+i] {
				comments = append(comments, comment{offset + i, number, strings.TrimRight(line[i:], " \t\r\n")})
				break
			}
		}
		offset += len(line)
		number++
	}
	return comments
}

func startsHashes(text string, i int) bool { return text[i] == '#' && (i == 0 || text[i-1] != '#') }

// hashesInData returns the offset of each "#" that is part of a key or value, and so starts no comment.
//
// The library gives no place for a comment, and drops some, such as one after "[". So each "#" gets
// a label with its offset, and the library's own reading shows which labels end up in the data.
func hashesInData(text string) map[int]bool {
	label := fmt.Sprintf("#%.4x_", sha256.Sum256([]byte(text))) // which the text does not hold
	var labelled strings.Builder
	for i := range len(text) {
		if startsHashes(text, i) {
			labelled.WriteString(label + strconv.Itoa(i) + "_")
		} else {
			labelled.WriteByte(text[i])
		}
	}
	found := map[int]bool{}
	var collect func(*yaml.Node)
	collect = func(y *yaml.Node) {
		for _, rest := range strings.Split(y.Value, label)[1:] {
			digits, _, _ := strings.Cut(rest, "_")
			if offset, err := strconv.Atoi(digits); err == nil {
				found[offset] = true
			}
		}
		for _, child := range y.Content {
			collect(child)
		}
	}
	for decoder := yaml.NewDecoder(strings.NewReader(labelled.String())); ; {
		var doc yaml.Node
		if decoder.Decode(&doc) != nil {
			return found // in what is malformed, any "#" may start a comment
		}
		collect(&doc)
	}
}

// commentsIn returns the comments that start between two offsets.
func (e *editor) commentsIn(start, end int) []comment {
	byOffset := func(c comment, offset int) int { return c.offset - offset }
	first, _ := slices.BinarySearchFunc(e.comments, start, byOffset)
	last, _ := slices.BinarySearchFunc(e.comments, end, byOffset)
	return e.comments[first:max(first, last)]
}

// skipComment returns the offset of the last byte of the comment that starts at offset or, if none does, offset itself.
func (e *editor) skipComment(offset int) int {
	if comments := e.commentsIn(offset, offset+1); len(comments) > 0 {
		return offset + len(comments[0].text) - 1
	}
	return offset
}
