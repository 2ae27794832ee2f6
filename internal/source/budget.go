package source

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

const (
	// maxDepth bounds texts within texts, such as a here-document in a MIME part in an object.
	maxDepth = 8
	// A file may come to spareBytes, and timesSize its own size, counting all that is unpacked,
	// expanded and parsed again. That is twice what plain text costs at the greatest depth.
	spareBytes = 2 << 20
	timesSize  = 4 * maxDepth
)

// A budget bounds the work that one file can cause, so that time and memory grow only with its size.
type budget struct {
	left       int
	exceededAt kubeletargs.Source
	isExceeded bool
	isPacked   bool // something was unpacked, so the file's own text does not show all that it holds
}

func budgetFor(size int) budget { return budget{left: spareBytes + timesSize*size} }

// Spend counts bytes that reading t has made, and reports whether the file is still within its budget.
func (t Text) Spend(bytes int) bool {
	if t.left -= bytes; t.left < 0 {
		t.Exceed(1)
	}
	return !t.isExceeded
}

// Exceed ends the reading of t's file, because of what stands on a line of the content.
func (t Text) Exceed(line int) {
	if !t.isExceeded {
		t.isExceeded, t.exceededAt = true, t.At(line)
	}
}

// Exceeded returns the problem of a file that has passed its budget, and whether t's has.
func (t Text) Exceeded() (kubeletargs.Problem, bool) {
	const cause = "this is nested too deeply, or unpacks or expands to too much, so the rest of the file was not read"
	return kubeletargs.Problem{Code: kubeletargs.Limit, Source: t.exceededAt, Cause: cause}, t.isExceeded
}

// IsPacked reports whether anything of t's file has been unpacked.
func (t Text) IsPacked() bool { return t.isPacked }

// IsGzipped reports whether t, if it is in base64, holds what gzip wrote.
func (t Text) IsGzipped() bool {
	const magic = "H4sI" // the first three bytes of such a file
	return strings.HasPrefix(strings.TrimSpace(t.Content), magic)
}

// Unpacked returns a text that is in base64, and perhaps gzipped, or false if t is not.
func (t Text) Unpacked() (Text, bool) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(t.Content), ""))
	if err != nil {
		return t, false
	}
	if reader, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		if data, err = io.ReadAll(io.LimitReader(reader, int64(t.left)+1)); err != nil {
			t.Spend(len(data))
			return t, false
		}
	}
	t.isPacked = true
	if !t.Spend(len(data)) {
		data = nil
	}
	t.lines = oneLine(t.lines.at(1))
	return t.holding(string(data)), true
}
