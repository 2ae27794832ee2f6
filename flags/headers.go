package flags

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// headers is Name:value,Name:value, where a name may have several values, in
// order. It is stored as a map, with the values of a name joined by NUL.
type headers struct{ itemGrammar }

const headersFlag = "manifest-url-header"

var (
	headerItems = list.Grammar{Noun: "header", Sep: ':', Key: headerName, Value: headerValue}
	headerText  = list.Grammar{Noun: "header", Sep: ':', SkipEmpty: true, Trim: true, Twice: list.InSequence, Key: headerName, Value: headerValue}
)

func headerName(s string) *report.Fault {
	if s == "" || strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"',:`, r) }) {
		return isNot(s, "the name of a header")
	}
	return nil
}

// headerValue allows the quotes that some headers have.
func headerValue(s string) *report.Fault { return itemText(strings.ReplaceAll(s, `"`, "_")) }

func (l headers) read(text string) (string, error) {
	value, err := itemGrammar{&headerText}.read(text)
	if err != nil {
		return "", err
	}
	return l.fold([]string{value})
}

func (l headers) fold(repeats []string) (string, error) {
	var items []list.Item
	for _, value := range repeats {
		items = slices.AppendSeq(items, l.Items(value))
	}
	slices.SortStableFunc(items, list.Compare)
	var b strings.Builder
	for i, it := range items {
		if i > 0 && it.Key == items[i-1].Key {
			b.WriteString("\x00" + it.Value)
		} else {
			b.WriteString("," + it.Key + ":" + it.Value)
		}
	}
	return strings.TrimPrefix(b.String(), ","), nil
}

func (l headers) appendArgs(argv []string, name, value string) []string {
	var items []list.Item
	for it := range l.Items(value) {
		for one := range strings.SplitSeq(it.Value, "\x00") {
			items = append(items, list.Item{Key: it.Key, Value: one})
		}
	}
	return l.itemGrammar.appendArgs(argv, name, l.Join(items...))
}
