package document

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubeletargs/kubeletargs/internal/report"
)

// IsJSON reports whether Kubernetes' decoders take data for JSON, and so never try it as YAML.
func IsJSON(data []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) }

// ParseFirstYAML returns the first document in data, even if it is empty, for a reader that
// stops there. If more follows, well-formed or not, it also returns the line where that starts.
func ParseFirstYAML(data []byte) (first Node, moreAt int, err error) {
	if err := report.CheckSize(len(data)); err != nil {
		return Node{}, 0, err
	}
	dec := yaml.NewDecoder(bytes.NewReader(data))
	var doc yaml.Node
	if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
		return Node{}, 0, nil
	} else if err != nil {
		return Node{}, 0, yamlError(err, string(data))
	}
	if first, err = FromYAML(doc.Content[0]); err != nil {
		return Node{}, 0, err
	}
	for {
		var next yaml.Node
		switch err := dec.Decode(&next); {
		case errors.Is(err, io.EOF):
			return first, 0, nil
		case err != nil:
			return first, endOfDocument(string(data), doc.Line), nil //nolint:nilerr // the first document is whole
		case next.Content[0].ShortTag() != "!!null":
			return first, next.Line, nil
		}
	}
}

// endOfDocument returns the line of the first "---" or "..." after the given
// line. With none, it returns the line after the last.
func endOfDocument(text string, after int) int {
	number := 1
	for line := range strings.Lines(text) {
		isMarker := strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")
		if number > after && isMarker && (len(line) == 3 || line[3] <= ' ') {
			break
		}
		number++
	}
	return number
}
