package upgrade

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// This file only proposes cuts, from the shapes that shells, units, YAML and JSON have in common. [pass.try] judges them.
//
// Any file may be laid over another that is not seen, where a key, a list or an installer's argument replaces the
// one below it. So no cut takes out what held a flag or gate. That stays with an empty value, and so still replaces.

// A cut takes out a span. It leaves a filler only for a key or a flag that would otherwise have no value.
type cut struct {
	span
	filler string
	fillAt int // which is not after the span's start
	// empties says that it leaves an empty value.
	empties bool
}

// emptying returns the cut that puts an empty value in the place of a span.
func emptying(s span, filler string) cut {
	return cut{span: s, filler: filler, fillAt: s.start, empties: true}
}

// reachIn returns the span that must be free of other cuts. It ends one byte into whatever comes next,
// since the cut of an item depends on whether the items beside it stay.
func (c cut) reachIn(text string) span {
	reach := span{c.start, nextContent(text, c.end) + 1}
	if c.filler != "" {
		reach.start = c.fillAt
	}
	return reach
}

// A cutter proposes cuts in one text.
type cutter struct {
	text      string
	variables variables
}

func newCutter(text string) cutter { return cutter{text: text, variables: variablesIn(text)} }

// cutsAt returns the cuts that may remove a name, the tidiest first, and the reason if it has left any out.
func (t cutter) cutsAt(name Name, at span) (cuts []cut, reason Reason) {
	switch {
	case strings.HasSuffix(t.text[:at.start], "/"):
		return nil, isInPath
	case t.variables.isShared(at.start):
		return nil, sharesVariable
	}
	var proposed []cut
	if c, isOnly := cutOfOnlyGate(t.text, at); isOnly && name.Gate != "" {
		proposed = []cut{c}
	} else {
		for _, item := range itemsAt(t.text, at) {
			more, isUnsure := cutsOf(t.text, item)
			if proposed = append(proposed, more...); isUnsure {
				reason = isComputed
			}
		}
	}
	for _, c := range proposed {
		if !isPlain(t.text[c.start:c.end]) || movesComputed(t.text, c) {
			reason = isComputed
		} else if !slices.Contains(cuts, c) {
			cuts = append(cuts, c)
		}
	}
	return cuts, reason
}

// cutOfOnlyGate returns the cut that leaves a flag, a key or a variable empty, if the gate is all of its value.
func cutOfOnlyGate(text string, gate span) (c cut, isOnly bool) {
	value := after(text, gate.end, "=")
	if value == 0 {
		return cut{}, false
	}
	item := span{gate.start, nameEnd(text, value)}
	if next := after(text, item.end, ","); next > 0 && mayStartGate(text[next:]) {
		return cut{}, false
	}
	word := inQuotes(text, item)
	head := strings.TrimRight(text[:word.start], spaces+continuers)
	followsKey, followsFlag := before(text, word.start, ":") >= 0, strings.HasSuffix(head, "--"+kubelet.FeatureGates.FlagName())
	switch {
	case before(text, word.start, "=") >= 0, word != item && (followsKey || followsFlag):
		return emptying(item, ""), true
	case followsKey:
		return emptying(item, `""`), true
	case followsFlag:
		return emptying(span{len(head), item.end}, "="), true
	}
	return cut{}, false
}

// mayStartGate tells what follows a comma in a list of gates, whose names start with a capital, from the next key or argument.
func mayStartGate(text string) bool {
	return startsComputed(text) || text != "" && 'A' <= text[0] && text[0] <= 'Z'
}

// itemsAt returns the spans that may be a name with its value and all that wraps only those, the widest first.
func itemsAt(text string, name span) []span {
	name = wordAt(text, name)
	var items []span
	for _, item := range withValue(text, name) {
		wrapped := []span{item}
		for _, wrap := range [...]func(string, span) span{inQuotes, inBraces, withOption, inQuotes, withDash} {
			if wider := wrap(text, item); wider != item {
				item, wrapped = wider, append(wrapped, wider)
			}
		}
		slices.Reverse(wrapped)
		items = append(items, wrapped...)
	}
	return slices.DeleteFunc(items, func(item span) bool {
		// The quotes that hold all of a variable's or a key's value stay.
		takesValuesQuotes := before(text, item.start, "=") >= 0 && isQuote(text[item.start])
		return takesValuesQuotes || leavesEmptyArgument(text, item, name)
	})
}

// wordAt widens a name to its dashes, and to quotes that hold only that.
func wordAt(text string, name span) span {
	if strings.HasSuffix(text[:name.start], "--") {
		name.start -= len("--")
	}
	return inQuotes(text, name)
}

// leavesEmptyArgument reports whether an item is an installer's option without the quotes around that word.
func leavesEmptyArgument(text string, item, name span) bool {
	word := inQuotes(text, item)
	isOption := item.start < name.start && strings.HasPrefix(text[item.start:], optionPrefix)
	return isOption && word != item && before(text, word.start, "=", ":") < 0
}

// fieldBefore returns where a field of YAML, JSON or Terraform starts, if it has the key and its value is at an offset, or else -1.
func fieldBefore(text string, value int, key string) int {
	if sign := before(text, value, ":", "="); sign >= 0 {
		return before(text, sign, `"`+key+`"`, key)
	}
	return -1
}

// valueAfter returns where the value starts, if a field with the key is at an offset, or else 0.
func valueAfter(text string, at int, key string) int {
	if end := after(text, at, `"`+key+`"`, key); end > 0 {
		return after(text, end, ":", "=")
	}
	return 0
}

// valueStart returns where the value starts that ends at an offset.
func valueStart(text string, end int) int {
	if end > 0 && isQuote(text[end-1]) {
		return max(strings.LastIndexByte(text[:end-1], text[end-1]), 0)
	}
	return strings.LastIndexAny(text[:end], spaces) + 1
}

// withValue returns each way in which a name may go with its value.
func withValue(text string, name span) []span {
	if field := fieldBefore(text, name.start, "name"); field >= 0 { // as in {name: a, value: b}, in either order
		next := len(text) - len(strings.TrimLeft(text[name.end:], spaces+","))
		if value := valueAfter(text, next, "value"); value > 0 {
			return valuesAt(text, field, value)
		}
		previous := valueStart(text, len(strings.TrimRight(text[:field], spaces+",")))
		if start := fieldBefore(text, previous, "value"); start >= 0 {
			return []span{{start, name.end}}
		}
	}
	if strings.HasPrefix(text[name.end:], "=") { // its value follows at once, and may be empty
		return valuesAt(text, name.start, name.end+len("="))
	}
	if value := after(text, name.end, "=", ":"); value > 0 {
		return valuesAt(text, name.start, value)
	}
	if value, isItem := valueItem(text, name); isItem {
		return []span{{name.start, value.end}, name}
	}
	return append(valuesAt(text, name.start, nextWord(text, name.end)), name)
}

// valueItem returns the next item of a list of arguments, if the word is a flag that is an item by itself and that may be its value.
func valueItem(text string, word span) (value span, isItem bool) {
	if !strings.HasPrefix(strings.TrimLeft(text[word.start:], `"'`), "--") {
		return span{}, false
	}
	start := len(text) - len(strings.TrimLeft(text[word.end:], spaces))
	switch {
	case withDash(text, word) != word && strings.HasPrefix(text[start:], "- "):
	case strings.HasPrefix(text[start:], ","):
	default:
		return span{}, false
	}
	start = len(text) - len(strings.TrimLeft(text[start+1:], spaces))
	value = valuesAt(text, start, start)[0]
	// Another flag is no value, and an alias, an anchor or a tag is more than one.
	return value, value.end > start && strings.IndexAny(strings.TrimLeft(text[start:value.end], `"'`), "-*&!|>") != 0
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
	isPair := valueAfter(text, s.start, "name") > 0 || valueAfter(text, s.start, "value") > 0
	if isPair && strings.HasSuffix(head, "{") && strings.HasPrefix(tail, "}") {
		return span{len(head) - 1, len(text) - len(tail) + 1}
	}
	return s
}

// optionPrefix starts the options by which installers take kubelet's flags.
const optionPrefix = "--kubelet-"

// withOption widens an item to the installer's option whose value it is, as in --kubelet-arg a=b.
func withOption(text string, s span) span {
	head := strings.TrimRight(text[:previousWordEnd(text, s.start)], "=")
	end := len(strings.TrimRight(head, `"'`))
	option := span{strings.LastIndexAny(head[:end], spaces+`"'=`) + 1, end}
	if strings.HasPrefix(text[option.start:option.end], optionPrefix) {
		return span{inQuotes(head, option).start, s.end}
	}
	return s
}

// withDash widens an item to the mark of a list's item in YAML.
func withDash(text string, s span) span {
	if dash := before(text, s.start, "-"); dash >= 0 && startsLine(text, dash) {
		return span{dash, s.end}
	}
	return s
}

// cutsOf returns the ways to take out an item together with one of the separators beside it.
// It has none, and is unsure, if what is computed after the item decides which is right.
func cutsOf(text string, item span) (cuts []cut, isUnsure bool) {
	if isWholeValue(text, item) {
		return emptiedValues(text, item), false
	}
	head := strings.TrimRight(text[:item.start], spaces)
	if next := after(text, item.end, ","); next > 0 {
		item.end = next
	} else if strings.HasSuffix(head, ",") {
		cuts = append(cuts, cut{span: span{len(head) - 1, item.end}})
	}

	withBlanks := span{item.start, len(text) - len(strings.TrimLeft(text[item.end:], blanks))}
	rest := text[withBlanks.end:]
	isFirst, isLast := startsLine(text, item.start), endsLine(rest)
	continued := strings.TrimRight(head, continuers)
	switch {
	case isFirst && continued != head && (isLast || strings.ContainsAny(rest[:1], `"';&|)`)): // the line before must no longer go on
		return append(cuts, cut{span: span{len(strings.TrimRight(continued, blanks)), item.end}}), false
	case isFirst && endsLine(strings.TrimLeft(rest, continuers+blanks)):
		return withCutOfEntry(cuts, text, item, span{lineStart(text, item.start), nextLine(text, item.end)})
	case isFirst && rest[0] == '#':
		return withCutOfEntry(cuts, text, item, withBlanks)
	case isFirst && isQuote(rest[0]), !isFirst && len(head) < item.start && !strings.HasSuffix(text[:item.end], " "):
		cuts = append(cuts, cut{span: span{len(head), item.end}})
	}
	return append(cuts, cut{span: withBlanks}), false
}

// continuers end a line that goes on: in a shell or a unit, doubled in a here-document, and in PowerShell.
const continuers = "\\`"

// isWholeValue reports whether an item is all that follows a key of YAML on its line.
func isWholeValue(text string, item span) bool {
	rest := strings.TrimLeft(text[item.end:], blanks)
	return before(text, item.start, ":") >= 0 && (endsLine(rest) || rest[0] == '#')
}

// emptiedValues returns the cuts that leave a key an empty value: a string of flags, or a list that was given as its one item.
func emptiedValues(text string, item span) []cut {
	asString, asList := emptying(item, `""`), emptying(item, "[]")
	switch value := text[item.start:item.end]; {
	case isQuote(value[0]) && strings.HasPrefix(value[1:], "--"):
		return nil // the cut within its quotes keeps those
	case strings.HasPrefix(value, "--"):
		return []cut{asString}
	}
	return []cut{asList, asString}
}

// withCutOfEntry adds the cut that takes out an item that starts its line, by taking out a span.
// If it is all that is under a key of YAML, that key gets an empty map or list.
func withCutOfEntry(cuts []cut, text string, item, taken span) (all []cut, isUnsure bool) {
	start := lineStart(text, item.start)
	parent := previousContent(text, start)
	key, _, _ := strings.Cut(text[parent:min(nextLine(text, parent), start)], "#")
	key = strings.TrimRight(key, spaces)
	next := nextContent(text, taken.end)
	isList := strings.HasPrefix(text[item.start:], "- ")
	isNextLevel := next < len(text) && next-lineStart(text, next) == item.start-start
	if !strings.HasSuffix(key, ":") || isNextLevel && isList == strings.HasPrefix(text[next:], "- ") {
		return append(cuts, cut{span: taken}), false
	}
	if startsComputed(text[next:]) { // which may give the key more entries, or leave it null
		return nil, true
	}
	emptied := cut{span: taken, filler: " {}", fillAt: parent + len(key), empties: true}
	if isList {
		emptied.filler = " []"
	}
	return append(cuts, emptied, cut{span: taken}), false // the line before may only look like a key
}
