package upgrade

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// This file only proposes cuts, from the shapes that shells, units, YAML and JSON have in common. [Remove] judges them.

// A span is a run of bytes.
type span struct{ start, end int }

// A cut takes out a span. It leaves a filler only for a block of YAML that would otherwise be null.
type cut struct {
	span
	filler string
}

func (c cut) from(text string) string { return text[:c.start] + c.filler + text[c.end:] }

const (
	blanks = " \t"
	spaces = " \t\r\n"
)

// wordsIn returns each span that is the name, in which an underscore may stand for a hyphen.
func wordsIn(text, name string) []span {
	plain := strings.ReplaceAll(text, "_", "-")
	var found []span
	for end := 0; name != ""; {
		i := strings.Index(plain[end:], name)
		if i < 0 {
			break
		}
		start := end + i
		end = start + len(name)
		continuesWord := start > 0 && chars.Alnum.Has(plain[start-1])
		goesOn := end < len(plain) && (chars.Alnum.Has(plain[end]) || plain[end] == '-')
		if !continuesWord && !goesOn {
			found = append(found, span{start, end})
		}
	}
	return found
}

// cutsAt returns the cuts that may remove what is mentioned, the tidiest first.
func cutsAt(text string, m mention) []cut {
	if isShared(text, m.start) {
		return nil
	}
	var items []span
	if flags := wordsIn(text[:m.start], kubelet.FeatureGates.FlagName()); m.Gate != "" && flags != nil {
		// The only gate of a flag takes the flag with it.
		items = slices.DeleteFunc(itemsAt(text, flags[len(flags)-1]), func(item span) bool {
			return item.end < m.end || strings.Contains(text[m.end:item.end], ",")
		})
	}
	var cuts []cut
	for _, item := range append(items, itemsAt(text, m.span)...) {
		for _, c := range cutsOf(text, item) {
			if isPlain(text[c.start:c.end]) && !movesComputed(text, c) && !slices.Contains(cuts, c) {
				cuts = append(cuts, c)
			}
		}
	}
	return cuts
}

// itemsAt returns the spans that may be a name with its value and all that wraps only those, the widest first.
func itemsAt(text string, name span) []span {
	if strings.HasSuffix(text[:name.start], "--") {
		name.start -= len("--")
	}
	name = inQuotes(text, name)
	var items []span
	for _, item := range withValue(text, name) {
		wrapped := []span{item}
		for _, wrap := range [...]func(string, span) span{inQuotes, inBraces, withOption, withDash} {
			if wider := wrap(text, item); wider != item {
				item, wrapped = wider, append(wrapped, wider)
			}
		}
		slices.Reverse(wrapped)
		items = append(items, wrapped...)
	}
	// The quotes that hold all of a variable's or a key's value stay.
	return slices.DeleteFunc(items, func(item span) bool {
		return strings.HasSuffix(strings.TrimRight(text[:item.start], blanks), "=") && isQuote(text[item.start])
	})
}

// withValue returns each way in which a name may be followed by its value.
func withValue(text string, name span) []span {
	if key := before(text, name.start, "name:", `"name":`); key >= 0 {
		rest := strings.TrimLeft(text[name.end:], spaces+`,"'`)
		if value := after(text, len(text)-len(rest), "value:", `value":`); value > 0 {
			return valuesAt(text, key, value)
		}
	}
	if strings.HasPrefix(text[name.end:], "=") { // its value follows at once, and may be empty
		return valuesAt(text, name.start, name.end+len("="))
	}
	if value := after(text, name.end, "=", ":"); value > 0 {
		return valuesAt(text, name.start, value)
	}
	return append(valuesAt(text, name.start, len(text)-len(strings.TrimLeft(text[name.end:], blanks))), name)
}

// valuesAt returns the spans from start to each possible end of the value at an offset.
func valuesAt(text string, start, value int) []span {
	var spans []span
	depth := 0 // within a placeholder, such as ${A} or {{ a }}
	for i := value; i < len(text) && text[i] != '\n' && text[i] != '\r'; i++ {
		switch c := text[i]; {
		case i == value && isQuote(c) && strings.IndexByte(text[i+1:], c) >= 0:
			end := i + 1 + strings.IndexByte(text[i+1:], c) + 1
			return []span{{start, end}, {start, value}}
		case c == '{' || c == '(':
			depth++
		case depth > 0 && (c == '}' || c == ')'):
			depth--
		case depth > 0:
		case c == ',':
			spans = append(spans, span{start, i})
		case strings.IndexByte(blanks+`"'\]});&|<>`, c) >= 0:
			return append(spans, span{start, i})
		}
	}
	return append(spans, span{start, max(value, lineEnd(text, value))})
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func inQuotes(text string, s span) span {
	if s.start > 0 && s.end < len(text) && isQuote(text[s.end]) && text[s.start-1] == text[s.end] {
		return span{s.start - 1, s.end + 1}
	}
	return s
}

// inBraces widens a name and a value to the map that they make, as in {name: a, value: b}.
func inBraces(text string, s span) span {
	head, tail := strings.TrimRight(text[:s.start], spaces), strings.TrimLeft(text[s.end:], spaces)
	isPair := strings.HasPrefix(strings.TrimPrefix(text[s.start:], `"`), "name")
	if isPair && strings.HasSuffix(head, "{") && strings.HasPrefix(tail, "}") {
		return span{len(head) - 1, len(text) - len(tail) + 1}
	}
	return s
}

// withOption widens an item to the installer's option whose value it is, as in --kubelet-arg a=b.
func withOption(text string, s span) span {
	head := strings.TrimRight(text[:s.start], blanks+"=")
	start := strings.LastIndexAny(head, spaces+`"'=`) + 1
	if strings.HasPrefix(head[start:], "--kubelet-") {
		return span{start, s.end}
	}
	return s
}

// withDash widens an item to the mark of a list's item in YAML.
func withDash(text string, s span) span {
	if dash := before(text, s.start, "-"); dash >= 0 && isBlank(text[lineStart(text, dash):dash]) {
		return span{dash, s.end}
	}
	return s
}

// cutsOf returns the ways to take out an item together with one of the separators beside it.
func cutsOf(text string, item span) []cut {
	var cuts []cut
	head := strings.TrimRight(text[:item.start], spaces)
	if next := after(text, item.end, ","); next > 0 {
		item.end = next
	} else if strings.HasSuffix(head, ",") {
		cuts = append(cuts, cut{span: span{len(head) - 1, item.end}})
	}

	first, last := lineStart(text, item.start), lineEnd(text, item.end)
	indent, rest := text[first:item.start], strings.Trim(text[item.end:last], blanks)
	isContinued := isBlank(indent) && (strings.HasSuffix(head, `\`) || strings.HasSuffix(head, "`"))
	switch {
	case isContinued && (rest == "" || isQuote(rest[0])): // the line before must no longer go on
		return append(cuts, cut{span: span{len(strings.TrimRight(head[:len(head)-1], blanks)), item.end}})
	case isBlank(indent) && (rest == "" || rest == `\` || rest == "`"):
		return append(cuts, cutsOfLines(text, span{first, nextLine(text, last)})...)
	case isBlank(indent) && isQuote(rest[0]):
		cuts = append(cuts, cut{span: span{len(head), item.end}})
	case !isBlank(indent) && len(head) < item.start && !strings.HasSuffix(text[:item.end], " "):
		cuts = append(cuts, cut{span: span{len(head), item.end}})
	}
	return append(cuts, cut{span: span{item.start, len(text) - len(strings.TrimLeft(text[item.end:], blanks))}})
}

// cutsOfLines returns the ways to take out whole lines. If they are all that is under a key of YAML,
// that key goes too, or else is left with an empty map or list.
func cutsOfLines(text string, lines span) []cut {
	parent := lineStart(text, max(lines.start-1, 0))
	key := strings.TrimRight(text[parent:lines.start], spaces)
	own, next := text[lines.start:lines.end], strings.TrimLeft(text[lines.end:], "\r\n")
	isList := strings.HasPrefix(strings.TrimLeft(own, blanks), "- ")
	hasSibling := indentOf(next) == indentOf(own) && isList == strings.HasPrefix(strings.TrimLeft(next, blanks), "- ")
	if !strings.HasSuffix(key, ":") || hasSibling && next != "" {
		return []cut{{span: lines}}
	}
	if startsComputed(next) { // which may give the key more entries, or leave it null
		return nil
	}
	emptied := cut{span: span{parent + len(key), len(strings.TrimRight(text[:lines.end], "\r\n"))}, filler: " {}"}
	if isList {
		emptied.filler = " []"
	}
	if name := strings.Trim(key, blanks+`-:"'`); strings.Contains(text, "/"+name) { // a patch may need the key in its path
		return []cut{emptied}
	}
	return []cut{{span: span{parent, lines.end}}, emptied, {span: lines}}
}

// after returns the offset past one of the marks and the blanks around it, if one comes next, and otherwise 0.
func after(text string, at int, marks ...string) int {
	for _, mark := range marks {
		if rest, has := strings.CutPrefix(strings.TrimLeft(text[at:], blanks), mark); has {
			return len(text) - len(strings.TrimLeft(rest, blanks))
		}
	}
	return 0
}

// before returns the offset of the mark that comes before blanks and an offset, or -1 if there is none.
func before(text string, at int, marks ...string) int {
	for _, mark := range marks {
		if head, has := strings.CutSuffix(strings.TrimRight(text[:at], blanks), mark); has {
			return len(head)
		}
	}
	return -1
}

func isBlank(text string) bool { return strings.Trim(text, blanks) == "" }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, blanks)) }

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	if i := strings.IndexAny(text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(text)
}

func nextLine(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}
