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
	drafts, values := make([]draft, 0, 16), make([]string, 0, 32)
	if n := min(strings.Count(text, ",")+1, len(text)/2+1); n > cap(values) {
		drafts, values = make([]draft, 0, n), make([]string, 0, n)
	}
	s := scanner{text: text}
	for more := s.peek() != end; more; {
		var d draft
		var f *report.Fault
		start := s.at
		if d, values, f = s.term(values); f == nil {
			drafts = append(drafts, d)
		} else if !found(f) {
			return Selector{}
		} else {
			s.skipTerm(start)
		}
		more = s.take(',')
	}
	return build(text, drafts, values)
}

// A scanner reads the parts of a selector.
type scanner struct {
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

// term reads up to the next comma or the end, and appends the term's values.
func (s *scanner) term(values []string) (d draft, _ []string, f *report.Fault) {
	d = draft{op: exists, start: int32(len(values))}
	if s.take('!') {
		d.op = absent
	}
	if next := s.peek(); next == end || delimiters[next] != 0 {
		return d, values, s.expected("a key")
	}
	d.key.Start = int32(s.at)
	if _, f = s.checked(list.Key); f != nil {
		return d, values, f
	}
	d.key.End = int32(s.at)
	if d.op == exists && !s.atTermEnd() {
		if d.op, f = s.operator(); f == nil {
			values, f = s.values(d.op, values)
		}
	}
	if f == nil && !s.atTermEnd() {
		f = s.expected(`","`)
	}
	d.end = int32(len(values))
	return d, values, f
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

func (s *scanner) values(op operator, values []string) ([]string, *report.Fault) {
	if op != in && op != notIn {
		scan := list.Value
		if op == less || op == greater {
			scan = integer
		}
		value, f := s.checked(scan)
		return append(values, value), f
	}
	if !s.take('(') {
		return values, s.expected(`"("`)
	}
	for commas := 0; ; commas++ {
		value, f := s.checked(list.Value)
		if f != nil {
			return values, f
		}
		if values = append(values, value); value != "" {
			commas = 0
		}
		switch {
		case s.take(','):
		case s.peek() != ')':
			return values, s.expected(`"," or ")"`).Suggest(s.text[:s.at] + ")" + s.text[s.at:])
		case commas > 0 && commas%2 == 0:
			// apimachinery v0.34 takes such commas in pairs, and then needs a value.
			return values, s.expected("a value")
		default:
			s.at++
			return values, nil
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
