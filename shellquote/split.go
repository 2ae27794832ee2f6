package shellquote

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Split returns the words of one command, as a shell reads it from a script.
// It understands single and double quotes, backslashes, continued lines,
// comments and blank lines. It returns nil if there are no words.
//
// Split evaluates nothing. It refuses variables, substitutions, globs, braces
// and tildes with the code [kubeletargs.Unresolved]. It refuses operators, a
// second command, a first word that is syntax, CRLF line ends and a byte-order
// mark with [kubeletargs.Syntax]. Each problem has the whole of line as its Text.
func Split(line string) ([]string, error) {
	if err := report.CheckSize(len(line)); err != nil {
		return nil, err
	}
	s := splitter{line: line}
	if at := chars.IndexNotText(line); at >= 0 {
		s.fail(kubeletargs.Syntax, at, "is not text that every shell can read")
	} else if strings.HasPrefix(line, "\uFEFF") {
		s.fail(kubeletargs.Syntax, 0, "would become part of the first word; save the text without it")
	}
	words := s.command()
	if s.report.Failed() {
		return nil, s.report.Err()
	}
	return words, nil
}

// maxReserved bounds the words, and the bytes, for which room is made on a guess.
const maxReserved = 1024

// A splitter reads a line. Its methods take the offset at which to start, and
// return the one at which to go on.
type splitter struct {
	line   string
	report report.Report

	word    string          // the current word so far
	joined  strings.Builder // holds, end to end, the words that are not one piece of line
	inJoin  bool            // word is the end of joined
	faulty  bool            // word has a problem already
	stopped bool            // what follows the last problem cannot be judged
}

// command reads the whole line.
func (s *splitter) command() (words []string) {
	ended := false
	for i, line := 0, s.line; i < len(line) && !s.stopped; {
		switch c := line[i]; {
		case c == ' ' || c == '\t':
			i++
		case c == '\n':
			ended = words != nil
			i++
		case c == '\\' && strings.HasPrefix(line[i+1:], "\n"):
			i += 2
		case c == '#':
			comment, _, _ := strings.Cut(line[i:], "\n")
			i += len(comment)
		case ended && c != '\r':
			s.add(kubeletargs.Syntax, i, fmt.Sprintf("a second command starts at byte %d; to continue a line, end it with a backslash", i))
		default:
			start := i
			i = s.readWord(i)
			if words == nil {
				s.checkFirst(start, i)
				words = make([]string, 0, 1+min(strings.Count(line[i:], " "), maxReserved))
			}
			if len(s.word) > report.MaxArg {
				s.add(kubeletargs.Limit, start, fmt.Sprintf("the word at byte %d %s", start, tooLong))
			}
			words = append(words, s.word)
			s.word, s.inJoin, s.faulty = "", false, false
		}
	}
	return words
}

// checkFirst refuses line[start:end] if it is not the name of a command.
func (s *splitter) checkFirst(start, end int) {
	if what := commandSyntax(strings.ReplaceAll(s.line[start:end], "\\\n", "")); what != "" {
		s.add(kubeletargs.Syntax, start, fmt.Sprintf("a shell may take the first word, at byte %d, for %s; quote it if it is only a word", start, what))
	}
}

// readWord reads up to the next blank or line end that is not quoted.
func (s *splitter) readWord(i int) int {
	for line := s.line; i < len(line) && !s.stopped; {
		switch line[i] {
		case ' ', '\t', '\n':
			return i
		case '\'':
			i = s.singleQuoted(i)
		case '"':
			i = s.doubleQuoted(i)
		case '\\':
			i = s.escaped(i)
		default:
			n := bareLen(line[i:])
			if n == 0 || line[i] == '=' {
				n = s.special(i)
			}
			s.keep(line[i : i+n])
			i += n
		}
	}
	return i
}

func (s *splitter) singleQuoted(open int) int {
	n := strings.IndexByte(s.line[open+1:], '\'')
	if n < 0 {
		s.unclosed(open, "single")
		return len(s.line)
	}
	s.keep(s.line[open+1:][:n])
	return open + n + len("''")
}

func (s *splitter) doubleQuoted(open int) int {
	line, start := s.line, open+1
	for i := start; i < len(line); i++ {
		switch line[i] {
		case '"':
			s.keep(line[start:i])
			return i + 1
		case '\\':
			// Before any other character, the backslash stays.
			if startsWithAny(line[i+1:], "\"$\\`\n") || strings.HasPrefix(line[i+1:], "\r\n") {
				s.keep(line[start:i])
				start = s.escaped(i)
				i = start - 1
			}
		case '$', '`':
			if line[i] == '`' || !startsWithAny(line[i+1:], "\" \t\n") {
				s.fail(kubeletargs.Unresolved, i, "starts an expansion, also between double quotes"+useSingleQuotes)
			}
		}
	}
	s.unclosed(open, "double")
	return len(line)
}

// escaped reads a backslash and the character that it quotes.
func (s *splitter) escaped(i int) int {
	rest := s.line[i+1:]
	_, n := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		s.add(kubeletargs.Syntax, i, fmt.Sprintf("the backslash at byte %d ends the text; some shells keep it and some drop it", i))
	case rest[0] == '\r':
		s.carriageReturn(i + 1)
	case rest[0] != '\n':
		s.keep(rest[:n])
	}
	return i + 1 + n
}

const useSingleQuotes = "; put it in single quotes if it is only text"

// special judges an unquoted character that may mean more than itself, and
// returns its length.
func (s *splitter) special(i int) int {
	r, n := utf8.DecodeRuneInString(s.line[i:])
	last := i+n == len(s.line) || startsWithAny(s.line[i+n:], " \t\n")
	switch r {
	case '$', '`':
		if r == '`' || !last {
			s.fail(kubeletargs.Unresolved, i, "starts an expansion"+useSingleQuotes)
		}
	case '*', '?', '[':
		s.fail(kubeletargs.Unresolved, i, "makes a pattern of file names"+useSingleQuotes)
	case '{', '}':
		s.fail(kubeletargs.Unresolved, i, "is syntax to shells that expand braces"+useSingleQuotes)
	case '~':
		// bash and mksh also expand it in a word that looks like an assignment.
		if s.word == "" || startsWithAny(s.word[len(s.word)-1:], "=:") {
			s.fail(kubeletargs.Unresolved, i, "may stand for a home folder"+useSingleQuotes)
		}
	case '=':
		if s.word == "" && !last {
			s.fail(kubeletargs.Unresolved, i, "starts a word, which zsh replaces with a program's path"+useSingleQuotes)
		}
	case '&', '(', ')', ';', '<', '>', '|':
		s.fail(kubeletargs.Syntax, i, "is a shell operator"+useSingleQuotes)
	case '\r':
		s.carriageReturn(i)
	default:
		if unicode.IsSpace(r) {
			s.fail(kubeletargs.Syntax, i, "is a space that shells may or may not split at; quote it or use a plain space")
		}
	}
	return n
}

// keep appends piece to the current word. A word of one piece is not copied.
func (s *splitter) keep(piece string) {
	if s.word == "" {
		s.word = piece
	} else if piece != "" {
		s.join(piece)
	}
}

func (s *splitter) join(piece string) {
	if s.joined.Cap() == 0 {
		s.joined.Grow(min(len(s.line), maxReserved))
	}
	if !s.inJoin {
		s.joined.WriteString(s.word)
		s.inJoin = true
	}
	start := s.joined.Len() - len(s.word)
	s.joined.WriteString(piece)
	s.word = s.joined.String()[start:]
}

func (s *splitter) unclosed(at int, kind string) {
	s.add(kubeletargs.Syntax, at, fmt.Sprintf("the %s quote at byte %d is never closed", kind, at))
}

func (s *splitter) carriageReturn(at int) {
	s.add(kubeletargs.Syntax, at, fmt.Sprintf("a shell would make the carriage return at byte %d part of a word; save the text with LF line ends, not CRLF", at))
}

// fail records a problem with the character at an offset. The cause continues
// `"$" at byte 4 `.
func (s *splitter) fail(code kubeletargs.Code, at int, cause string) {
	if !s.faulty {
		cause = fmt.Sprintf("%s at byte %d %s", report.Char(s.line[at:]), at, cause)
	}
	s.add(code, at, cause)
}

// add records a problem, unless the word has one: ${A} is one fault, not three.
func (s *splitter) add(code kubeletargs.Code, at int, cause string) {
	if !s.faulty {
		source := kubeletargs.Source{Line: chars.LineAt(s.line, at)}
		s.report.Add(kubeletargs.Problem{Code: code, Source: source, Text: s.line, Offset: at, Cause: cause})
	}
	s.faulty = true
	s.stopped = s.stopped || code == kubeletargs.Syntax || s.report.Full()
}

func startsWithAny(s, chars string) bool {
	return s != "" && strings.IndexByte(chars, s[0]) >= 0
}
