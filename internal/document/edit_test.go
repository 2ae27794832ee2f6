package document_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
)

func parse(text string) (document.Node, error) {
	if document.IsJSON([]byte(text)) {
		return document.ParseJSON([]byte(text))
	}
	n, _, err := document.ParseFirstYAML([]byte(text))
	return n, err
}

var edits = []struct {
	name, text  string
	path, value string // the value is in YAML
	want        string // or "" if the edit is refused
}{
	{name: "a new key goes last", text: "# top\na:\n  - 1\n", path: "b", value: "2", want: "# top\na:\n  - 1\nb: 2\n"},
	{name: "a scalar keeps its comment", text: "a:   1  # why\nb: 'x # y'\n", path: "a", value: "2", want: "a:   2  # why\nb: 'x # y'\n"},
	{name: "a hash in quotes is no comment", text: "b: 'x # y' # z\n", path: "b", value: "w", want: "b: \"w\" # z\n"},
	{name: "no last line end", text: "a: 1", path: "b", value: "2", want: "a: 1\nb: 2\n"},
	{name: "as Windows saves it", text: "\uFEFFa: 1\r\n", path: "b.c", value: "2", want: "\uFEFFa: 1\r\nb:\r\n  c: 2\r\n"},
	{name: "a column after wide characters", text: "é: 1 # ü\n", path: "é", value: "2", want: "é: 2 # ü\n"},
	{
		name: "a nested key takes its map's indent", text: "a:\n    b: 1\n\n# on c\nc: 2\n", path: "a.d", value: "3",
		want: "a:\n    b: 1\n    d: 3\n\n# on c\nc: 2\n",
	},
	{
		name: "a list's comments stay", text: "a: # one\n- 1 # two\n# three\n- 2\nb: 1\n", path: "a", value: "[3]",
		want: "# two\n# three\na: # one\n- 3\nb: 1\n",
	},
	{
		name: "items that stay keep their comments", text: "a:\n  - 1 # one\n  # two\n  - 2\n  - 3 # three\n  # end\nb: 1\n",
		path: "a", value: "[2, 4, 1]", want: "# three\na:\n  # two\n  - 2\n  - 4\n  - 1 # one\n  # end\nb: 1\n",
	},
	{
		name: "items of many lines", text: "a:\r\n- b: 1 # one\r\n  c: 2 # two", path: "a", value: "[{b: 1, c: 2}, {b: 3, c: 4}]",
		want: "a:\r\n- b: 1 # one\r\n  c: 2 # two\r\n- b: 3\r\n  c: 4\r\n",
	},
	{name: "one of two equal items", text: "a:\n- 1 # b\n- 1 # c\n", path: "a", value: "[1]", want: "# c\na:\n- 1 # b\n"},
	{name: "an item below its dash", text: "a:\n-\n  1 # b\n", path: "a", value: "[1, 2]", want: "# b\na:\n- 1\n- 2\n"},
	{name: "a list under a repeated key", text: "a:\n- 1\n- 2\na:\n- 3\n", path: "a", value: "[4]", want: "a:\n- 4\na:\n- 4\n"},
	{name: "CR alone", text: "a: 1 # c\r", path: "b.c", value: "2", want: "a: 1 # c\rb:\r  c: 2\r"},
	{name: "CR alone in JSON", text: "{\r \"a\": 1\r}", path: "b", value: "2", want: "{\r \"a\": 1,\r \"b\": 2\r}"},
	{name: "a stray CR", text: "a: 1\rb: 1\n", path: "b", value: "2", want: "a: 1\nb: 2\n"},
	{
		name: "a map loses a key and keeps the rest", text: "a:\n  b: 1 # one\n  c: 2 # two\n", path: "a", value: "{c: 2, d: 3}",
		want: "a:\n  # one\n  c: 2 # two\n  d: 3\n",
	},
	{name: "a map becomes empty", text: "a:\n  b: 1\nc: 1\n", path: "a", value: "{}", want: "a: {}\nc: 1\n"},
	{name: "a null becomes a map", text: "a:\nc: 1\n", path: "a.b", value: "1", want: "a:\n  b: 1\nc: 1\n"},
	{name: "a block scalar", text: "a: |\n  x\n  # text\nb: 1\n", path: "a", value: "1", want: "a: 1\nb: 1\n"},
	{name: "within markers", text: "# top\n---\na: 1\n...\n", path: "b", value: "2", want: "# top\n---\na: 1\nb: 2\n...\n"},
	{name: "a flow map", text: "a: {b: {c: no}, d: it's} # e\n", path: "a.b.c", value: "true", want: "a: {b: {c: true}, d: it's} # e\n"},
	{name: "a flow map's last key goes", text: "a: {b: 1, c: 2}\n", path: "a", value: "{b: 1}", want: "a: {b: 1}\n"},
	{
		name: "flow style throughout", text: "---\n{\n  a: 1, # one\n}\n", path: "b", value: "2",
		want: "---\n{\n  a: 1, # one\n  \"b\": 2\n}\n",
	},
	{
		name: "JSON", text: "{\n    \"a\": \"}\\\"\"\n}\n", path: "b.c", value: "2",
		want: "{\n    \"a\": \"}\\\"\",\n    \"b\": {\n      \"c\": 2\n    }\n}\n",
	},
	{name: "JSON on one line", text: `{"a":{"b":1,"c":2},"d":[1]}`, path: "a", value: "{c: 3}", want: `{"a":{"c":3},"d":[1]}`},
	{
		name: "an alias keeps its value", text: "a: &x\n  c: 1\nb: *x\n", path: "a.c", value: "2",
		want: "a: &x\n  c: 2\nb:\n  c: 1\n",
	},
	{name: "a comment after a bracket", text: "a: [ # b\n  1\n  ]\n", path: "a", value: "[2]", want: "# b\na:\n- 2\n"},
	{name: "a comment that touches a quote", text: "a: 'x'# b\n", path: "a", value: "2", want: "a: 2 # b\n"},
	{name: "text that is like a comment", text: "a: 'x # b' # b'\n", path: "a", value: "2", want: "a: 2 # b'\n"},
	{name: "an anchor that is needed would go", text: "a: &x 1\nb: *x\n", path: "a", value: "2"},
	{name: "UTF-16", text: "\xff\xfea\x00:\x00 \x001\x00", path: "a", value: "2"},
}

func TestEdit(t *testing.T) {
	for _, row := range edits {
		t.Run(row.name, func(t *testing.T) {
			root, err := parse(row.text)
			value, _, valueErr := document.ParseFirstYAML([]byte(row.value))
			if err != nil || valueErr != nil {
				t.Fatal(err, valueErr)
			}
			got, err := document.Edit([]byte(row.text), root.With(strings.Split(row.path, "."), value))
			if string(got) != row.want || errors.Is(err, kubeletargs.CannotCarry) != (row.want == "") {
				t.Errorf("got %q, %v; want %q", got, err, row.want)
			}
		})
	}
}

func FuzzEdit(f *testing.F) {
	for _, row := range edits {
		f.Add(row.text, row.path, row.value)
	}
	f.Fuzz(func(t *testing.T, text, path, valueText string) {
		root, err := parse(text)
		value, _, valueErr := document.ParseFirstYAML([]byte(valueText))
		if err != nil || valueErr != nil {
			return
		}
		want := root.With(strings.Split(path, "."), value)
		edited, err := document.Edit([]byte(text), want)
		if err != nil {
			return
		}
		if got, err := parse(string(edited)); err != nil || !got.Equal(want) {
			t.Errorf("%q holds %s, %v; want %s", edited, got.JSON(), err, want.JSON())
		}
	})
}

func TestParseFirstYAMLFindsWhatFollows(t *testing.T) {
	for _, row := range []struct {
		name, text string
		moreAt     int
	}{
		{name: "one document", text: "---\na: 1\n"},
		{name: "an empty second", text: "a: 1\n---\n# end\n"},
		{name: "a second", text: "a: 1\n---\nb: 1\n", moreAt: 2},
		{name: "a broken second", text: "---\na: 1\n---\n{{{\n", moreAt: 3},
	} {
		t.Run(row.name, func(t *testing.T) {
			first, moreAt, err := document.ParseFirstYAML([]byte(row.text))
			if err != nil || first.Get("a").Text != "1" || moreAt != row.moreAt {
				t.Errorf("got %s, %d, %v", first.JSON(), moreAt, err)
			}
		})
	}
}
