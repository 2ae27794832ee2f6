package selector

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Parse reads text as apimachinery does. The empty text matches everything.
func Parse(text string) (Selector, error) {
	if err := report.CheckSize(len(text)); err != nil {
		return Selector{}, err
	}
	var r report.Report
	s := parse(text, func(f *report.Fault) bool {
		f.Cause = "selector " + report.Quote(text) + ": " + f.Cause
		r.Add(f.Problem(text, firstFault))
		return !r.Full()
	})
	if !r.Failed() {
		return s, nil
	}
	if f := report.Wrapped("selector", text, func(inner string) bool { return firstFault(inner) == nil }); f != nil {
		return Selector{}, report.Fail(f.Problem(text, firstFault))
	}
	return Selector{}, r.Err()
}

// MustParse is [Parse] for constants. It panics on an error.
func MustParse(text string) Selector { return report.Must(Parse(text)) }

func firstFault(text string) (first *report.Fault) {
	parse(text, func(f *report.Fault) bool {
		first = f
		return false
	})
	return first
}

// parse hands each fault to found, and goes on at the next term while that returns true.
func parse(text string, found func(*report.Fault) bool) Selector {
	s := scanner{builder: newBuilder(), text: text}
	defer s.release()
	for more := s.peek() != end; more; more = s.take(',') {
		start := s.at
		if f := s.term(); f != nil {
			if !found(f) {
				return Selector{}
			}
			s.skipTerm(start)
		}
	}
	return s.build(text)
}

// A scanner reads the terms of a selector into a builder.
type scanner struct {
	*builder

	text string
	at   int
}

const end = -1 // what peek gives at the end of the text

const space, symbol = 1, 2

var delimiters = [256]uint8{
	' ': space, '\t': space, '\r': space, '\n': space,
	'=': symbol, '!': symbol, '(': symbol, ')': symbol, ',': symbol, '<': symbol, '>': symbol,
}

// peek skips spaces and returns the next byte.
func (s *scanner) peek() int {
	for ; s.at < len(s.text); s.at++ {
		if b := s.text[s.at]; delimiters[b] != space {
			return int(b)
		}
	}
	return end
}

// take skips spaces and then b, if that is next.
func (s *scanner) take(b int) bool {
	if s.peek() != b {
		return false
	}
	s.at++
	return true
}

// word skips spaces and returns the text up to the next delimiter.
func (s *scanner) word() string {
	s.peek()
	rest, n := s.text[s.at:], 0
	for n < len(rest) && delimiters[rest[n]] == 0 {
		n++
	}
	s.at += n
	return rest[:n]
}

// checked returns the next word, and what scan finds wrong with it.
func (s *scanner) checked(scan report.Scanner) (string, *report.Fault) {
	word := s.word()
	if f := scan(word); f != nil {
		return word, f.Within(s.text, s.at-len(word), s.at)
	}
	return word, nil
}

func (s *scanner) expected(what string) *report.Fault {
	return report.Faultf(kubeletargs.Syntax, s.at, "expected %s at byte %d, found %s", what, s.at, report.Char(s.text[s.at:]))
}

// term reads up to the next comma or the end, and adds a draft if that is a valid term.
func (s *scanner) term() (f *report.Fault) {
	d := draft{op: exists, start: int32(len(s.values))}
	if s.take('!') {
		d.op = absent
	}
	if next := s.peek(); next == end || delimiters[next] != 0 {
		return s.expected("a key")
	}
	d.key.Start = int32(s.at)
	if _, f = s.checked(list.Key); f != nil {
		return f
	}
	d.key.End = int32(s.at)
	if d.op == exists && !s.atTermEnd() {
		if d.op, f = s.operator(); f != nil {
			return f
		}
		if f = s.operand(d.op); f != nil {
			return f
		}
	}
	if !s.atTermEnd() {
		return s.expected(`","`)
	}
	d.end = int32(len(s.values))
	s.drafts = append(s.drafts, d)
	return nil
}

func (s *scanner) atTermEnd() bool {
	next := s.peek()
	return next == ',' || next == end
}

func (s *scanner) operator() (operator, *report.Fault) {
	start := s.at
	for _, symbol := range [...]struct {
		text string
		op   operator
	}{{"==", equal}, {"=", equal}, {"!=", notEqual}, {"<", less}, {">", greater}} {
		if strings.HasPrefix(s.text[start:], symbol.text) {
			s.at += len(symbol.text)
			return symbol.op, nil
		}
	}
	switch s.word() {
	case "in":
		return in, nil
	case "notin":
		return notIn, nil
	}
	word := s.text[start:s.at]
	s.at = start
	f := s.expected(`",", "=", "!=", "<", ">", "in" or "notin"`)
	return 0, f.Suggest(s.text[:start] + strings.ToLower(word) + s.text[start+len(word):])
}

// operand reads the value, or the set of values, that follows an operator.
func (s *scanner) operand(op operator) *report.Fault {
	if op != in && op != notIn {
		scan := list.Value
		if op == less || op == greater {
			scan = integer
		}
		value, f := s.checked(scan)
		s.values = append(s.values, value)
		return f
	}
	if !s.take('(') {
		return s.expected(`"("`)
	}
	for commas := 0; ; commas++ {
		value, f := s.checked(list.Value)
		if f != nil {
			return f
		}
		s.values = append(s.values, value)
		if value != "" {
			commas = 0
		}
		switch {
		case s.take(','):
		case s.peek() != ')':
			return s.expected(`"," or ")"`).Suggest(s.text[:s.at] + ")" + s.text[s.at:])
		case commas > 0 && commas%2 == 0:
			// apimachinery v0.34 takes such commas in pairs, and then needs a value.
			return s.expected("a value")
		default:
			s.at++
			return nil
		}
	}
}

func integer(s string) *report.Fault {
	if _, err := strconv.ParseUint(s, 10, 63); err != nil {
		return report.Faultf(kubeletargs.InvalidValue, 0, `"<" and ">" take a whole number with no sign, not %s`, report.Quote(s))
	}
	return list.Value(s)
}

// skipTerm moves to the first comma after start that is outside parentheses.
func (s *scanner) skipTerm(start int) {
	inSet := false
	for s.at = start; s.at < len(s.text) && (inSet || s.text[s.at] != ','); s.at++ {
		inSet = s.text[s.at] == '(' || inSet && s.text[s.at] != ')'
	}
}
