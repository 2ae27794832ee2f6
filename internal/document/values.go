package document

import (
	"maps"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// AsString returns the text of a node that its real reader decodes into a string,
// where null is empty. It reports any other node to r.
func (n Node) AsString(r *report.Report) (string, bool) {
	switch {
	case n.Bare && !n.Converts:
		r.Add(n.NotString())
		return "", false
	case n.Kind == Null:
		return "", true
	}
	return n.Text, n.Is(r, Scalar)
}

// NotString returns the problem of a scalar that is read as anything but a string.
func (n Node) NotString() kubeletargs.Problem {
	key := report.KeyName(n.Key)
	subject := "the value"
	if key != "" {
		subject += " of " + report.Quote(key)
	}
	return kubeletargs.Problem{
		Code:   kubeletargs.InvalidValue,
		Source: n.Source,
		Key:    key,
		Cause:  subject + " is not a string; quote it, since YAML turns 1.10 into 1.1 and yes into true on its way to JSON",
	}
}

// AsTaint returns the parts of a {key, value, effect}, which are not yet checked.
// It reports to r any other shape, so that a misspelt field is not lost.
func (n Node) AsTaint(r *report.Report) (it list.Item, ok bool) {
	if !n.Is(r, Map) {
		return it, false
	}
	// Go programs write a null timeAdded, which says nothing.
	n.Children = slices.DeleteFunc(slices.Clone(n.Children), func(field Node) bool {
		return field.Key == "timeAdded" && field.Kind == Null
	})
	parts := map[string]*string{"key": &it.Key, "value": &it.Value, "effect": &it.Effect}
	read := 0
	for field := range n.Fields(r, "key", "value", "effect") {
		if text, ok := field.AsString(r); ok {
			*parts[field.Key] = text
			read++
		}
	}
	return it, read == len(n.Children)
}

// AsList returns the canonical text of a list in its stored form: a list of
// {key, value, effect} for taints, a map of strings for other keys with values,
// and otherwise a list of strings.
func (n Node) AsList(g *list.Grammar) (string, error) {
	kind := List
	if g.Sep != 0 && !g.HasEffect {
		kind = Map
	}
	if n.Kind != kind {
		return "", report.Errorf(kubeletargs.Syntax, "expected %ss as %s, found %s", g.Noun, kind, n.Kind)
	}
	var r report.Report
	items := make([]list.Item, len(n.Children))
	for i := 0; i < len(items) && !r.Full(); i++ {
		child := &n.Children[i]
		if g.HasEffect {
			items[i], _ = n.item(i).AsTaint(&r)
			continue
		}
		if child.Bare || child.Kind > Scalar { // finding a child's path costs more than reading it
			n.item(i).AsString(&r)
		}
		items[i] = list.Item{Key: child.Text}
		if kind == Map {
			items[i] = list.Item{Key: child.Key, Value: child.Text}
		}
	}
	if r.Failed() {
		return "", r.Err()
	}
	canonical, err := g.From(items, func(i int) kubeletargs.Source { return n.item(i).Source })
	if err == nil && kind == Map && list.Len(canonical) < len(items) {
		_ = slices.Collect(n.Items(&r)) // which reports the key that is repeated with one value
		return "", r.Err()
	}
	return canonical, err
}

// Plain is what a value's stored form decodes into.
type Plain interface {
	*string | []string | map[string]string | []map[string]string
}

// Decode returns the tree of a value that a YAML library hands to UnmarshalYAML.
// It decodes into strings, for which every such library keeps a scalar's text.
// shape names the expected document, for a message.
func Decode[P Plain](decode func(any) error, shape string) (Node, error) {
	var plain P
	if decode(&plain) != nil { // the library's message may quote the document
		return Node{}, report.Errorf(kubeletargs.Syntax, "expected %s, with each key once", shape)
	}
	if plain == nil {
		return Node{}, nil
	}
	switch plain := any(plain).(type) {
	case *string:
		return String(*plain), nil
	case []string:
		return Strings(plain), nil
	case map[string]string:
		return stringMap(plain), nil
	}
	objects := Node{Kind: List}
	for _, m := range any(plain).([]map[string]string) {
		objects.Children = append(objects.Children, stringMap(m))
	}
	return objects, nil
}

func stringMap(m map[string]string) Node {
	n := Object()
	for _, key := range slices.Sorted(maps.Keys(m)) {
		n.Children = append(n.Children, String(m[key]).Named(key))
	}
	return n
}

// Store sets *v to the list that n holds, where err is that of reading n. After an
// error a list that was set is left as it was, and one that was not has failed.
func Store(v *list.Public, g *list.Grammar, n Node, err error) error {
	if err == nil && n.Kind == Null {
		*v = list.Public{}
		return nil
	}
	canonical := ""
	if err == nil {
		canonical, err = n.AsList(g)
	}
	if err != nil {
		err = withoutLines(err)
	}
	if err == nil || !v.IsSet() {
		*v = list.NewPublic(canonical, err)
	}
	return err
}

// withoutLines drops line numbers that count from a value, and not from the document around it.
func withoutLines(err error) error {
	problems := kubeletargs.ProblemsOf(err)
	for i := range problems {
		problems[i].Line = 0
	}
	return problems
}
