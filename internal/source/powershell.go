package source

import "strings"

// PowerShellCalls returns each line of a PowerShell script as a call. An argument that is a string or
// a bare word is given as a quoted string, with its variables unknown. A parameter's name stays
// bare, and any other argument is unknown. No variable is followed.
func (t Text) PowerShellCalls() []Call {
	var calls []Call
	offset := 0
	for number, line := range Numbered(t.Content) {
		call := Call{Typed: Span{Start: offset, End: offset + len(line)}}
		offset += len(line)
		for rest := strings.TrimSpace(line); rest != "" && rest[0] != '#'; rest = strings.TrimLeft(rest, " \t") {
			var arg string
			arg, rest = t.cutPowerShellArgument(rest)
			call.Args = append(call.Args, Value{{Text: arg, Line: number}})
		}
		if call.Args != nil {
			calls = append(calls, call)
		}
	}
	return calls
}

func (t Text) cutPowerShellArgument(text string) (arg, rest string) {
	if text[0] == '\'' || text[0] == '"' {
		return t.cutPowerShellString(text)
	}
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		end = len(text)
	}
	if size := nameSize(text[1:]); text[0] == '-' && size > 0 { // a colon may stand between it and its value
		return text[:1+size], strings.TrimPrefix(text[1+size:], ":")
	}
	if word := text[:end]; !strings.ContainsAny(word, "$(@`'\",") {
		return "'" + word + "'", text[end:]
	}
	return t.Placeholder("$(...)"), text[end:]
}

func (t Text) cutPowerShellString(text string) (arg, rest string) {
	quote := text[0]
	expands := quote == '"'
	isPlain := true
	var b strings.Builder
	b.WriteByte(quote)
	for i := 1; i < len(text); i++ {
		c, after := text[i], text[i+1:]
		switch {
		case after != "" && (expands && c == '`' || c == quote && after[0] == quote):
			b.WriteString(text[i : i+2])
			i++
		case c == quote && isPlain:
			return b.String() + string(quote), after
		case c == quote:
			return t.Placeholder("$(...)"), after
		case expands && c == '$' && nameSize(after) > 0:
			size := nameSize(after)
			if strings.HasPrefix(after[size:], ":") { // as in $env:ZONE
				size += len(":") + nameSize(after[size+len(":"):])
			}
			b.WriteString(t.Placeholder("$" + after[:size]))
			i += size
		default:
			isPlain = isPlain && (!expands || c != '$' || strings.HasPrefix(after, "([char]"))
			b.WriteByte(c)
		}
	}
	return t.Placeholder("$(...)"), ""
}
