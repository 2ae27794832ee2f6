package source

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

// A Script is a text in a language of commands: the calls that it makes and the files that it writes.
type Script struct {
	Calls  []Call
	Writes []Write
}

// A Call is one command. Its lines are those of its script's content.
type Call struct {
	Args []Value // the program first
	// Env holds those of the variables that were asked for whose values are known when the command runs.
	Env map[string]Value
	// Typed is where the command stands in the script.
	Typed Span
	// IsService says that it is a unit's command.
	IsService bool
	// HasBlank says that it has something like <name>, which a shell takes for two redirections. Args then lack the word after that.
	HasBlank bool
}

// A Write is a text that a script puts into a file or gives a command. It is unseen if a command makes it.
type Write struct {
	Text    Text // whose name is the file's path, if there is one
	Appends bool
	// IsArgument says that it is an argument of echo, and no here-document.
	IsArgument bool
	// Typed holds where the text, and the variables in it, stand in the script.
	Typed []Span
}

// A Span is a run of bytes of a text's content.
type Span struct{ Start, End int }

// A Value is what a word of a script expands to, in pieces that know where they were typed.
type Value []Piece

// A Piece is a part of a [Value].
type Piece struct {
	Text string
	Line int // on which it starts
	// Splits says that it comes from an expansion outside quotes, so that blanks in it part arguments.
	Splits bool
	// Assigned is the assignment that it came through first, if it came through any.
	Assigned Span
	// DefaultOf names the variable whose default it is, if it is one.
	DefaultOf string
}

func (v Value) String() string {
	if len(v) == 1 {
		return v[0].Text
	}
	var b strings.Builder
	for _, p := range v {
		b.WriteString(p.Text)
	}
	return b.String()
}

// Word returns the value's text, with the line on which it starts.
func (v Value) Word() kubeletargs.Word {
	word := kubeletargs.Word{Text: v.String()}
	if len(v) > 0 {
		word.Line = v[0].Line
	}
	return word
}

// Words returns each value as a word.
func Words(values []Value) []kubeletargs.Word {
	words := make([]kubeletargs.Word, len(values))
	for i, v := range values {
		words[i] = v.Word()
	}
	return words
}

// ValuesOf returns each word as a value.
func ValuesOf(words []kubeletargs.Word) []Value {
	values := make([]Value, len(words))
	for i, word := range words {
		values[i] = Value{{Text: word.Text, Line: word.Line}}
	}
	return values
}

// Locate gives each word that was made of v the line on which its name was typed.
func (v Value) Locate(words []kubeletargs.Word) {
	if len(v) == 0 {
		return
	}
	rest, line := v[0].Text, v[0].Line
	for i := range words {
		name, _, _ := strings.Cut(words[i].Text, "=")
		for !strings.Contains(rest, name) {
			if v = v[1:]; len(v) == 0 {
				return // quotes hide the name
			}
			rest, line = v[0].Text, v[0].Line
		}
		before, after, _ := strings.Cut(rest, name)
		line += strings.Count(before, "\n")
		words[i].Line, rest = line, after
	}
}

// Split returns the arguments that a word with this value gives a command.
func (v Value) Split() []Value {
	var args []Value
	var arg Value
	flush := func() {
		if arg != nil {
			args = append(args, arg)
		}
		arg = nil
	}
	for _, p := range v {
		if !p.Splits {
			arg = append(arg, p)
			continue
		}
		for rest := p.Text; rest != ""; {
			end := strings.IndexAny(rest, " \t\n")
			if end < 0 {
				end = len(rest)
			}
			if p.Text, rest = rest[:end], rest[end:]; p.Text != "" {
				arg = append(arg, p)
			}
			if rest == "" {
				break
			}
			flush()
			p.Line += strings.Count(rest[:1], "\n")
			rest = rest[1:]
		}
	}
	flush()
	return args
}

// Unquoted returns v as an expansion outside quotes gives it.
func (v Value) Unquoted() Value {
	unquoted := make(Value, len(v))
	for i, p := range v {
		p.Splits = true
		unquoted[i] = p
	}
	return unquoted
}

// Values returns the call's arguments and variables.
func (c Call) Values() []Value {
	values := c.Args[:len(c.Args):len(c.Args)]
	for _, v := range c.Env {
		values = append(values, v)
	}
	return values
}

// Assignments returns where the variables in the values were assigned.
func Assignments(values ...Value) []Span {
	var spans []Span
	for _, v := range values {
		for _, p := range v {
			if p.Assigned != (Span{}) {
				spans = append(spans, p.Assigned)
			}
		}
	}
	return spans
}

// GuessesAbout returns the guesses about values that were made of the content.
func (t Text) GuessesAbout(values ...Value) []Guess {
	var guesses []Guess
	lastLine := 0
	for _, v := range values {
		for _, p := range v {
			lines := Lines{First: t.lines.at(p.Line), Last: t.lines.at(p.Line + strings.Count(p.Text, "\n"))}
			if lines.Last != lastLine {
				guesses = append(guesses, t.GuessesIn(lines)...)
			}
			lastLine = lines.Last
			if p.DefaultOf != "" {
				guesses = append(guesses, Guess{Kind: Default, Line: lines.First, Name: p.DefaultOf})
			}
		}
	}
	return guesses
}

// Of returns the text that a value of t's holds, as a here-document does. Its pieces must be in the order of their lines.
func (t Text) Of(v Value) Text {
	var table []int
	var defaults []Guess
	startsLine := true
	for _, p := range v {
		line := p.Line
		for part := range strings.Lines(p.Text) {
			if startsLine {
				table = append(table, t.lines.at(line))
			}
			startsLine = strings.HasSuffix(part, "\n")
			line++
		}
		if p.DefaultOf != "" && table != nil {
			at := table[len(table)-1]
			defaults = append(defaults, Guess{Kind: Default, Line: at, Near: at, Name: p.DefaultOf})
		}
	}
	if table == nil {
		table = []int{t.lines.at(v.Word().Line)}
	}
	return t.inner(lineMap{table: table}, v.String()).withGuesses(defaults)
}

// Blanked returns t with blanks in place of the spans. Its lines stay.
func (t Text) Blanked(spans []Span) Text {
	covers := make([]int32, len(t.Content)+1) // by how many more spans each byte is covered than the one before
	for _, s := range spans {
		covers[min(s.Start, len(t.Content))]++
		covers[min(s.End, len(t.Content))]--
	}
	content := []byte(t.Content)
	depth := int32(0)
	for i := range content {
		if depth += covers[i]; depth > 0 && content[i] != '\n' {
			content[i] = ' '
		}
	}
	t.Content, t.saved = string(content), ""
	return t
}
