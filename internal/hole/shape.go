package hole

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// A Shape is a regular expression that every valid value of some kind matches,
// whole. Invalid values may match it too, so it can only rule a text out.
type Shape string

// Anything is the shape of any text on one line.
const Anything Shape = `.*`

// OneOf returns the shape of the choices, which are names.
func OneOf(choices ...string) Shape {
	return Shape("(" + strings.ReplaceAll(strings.Join(choices, "|"), ".", `\.`) + ")")
}

// Fits reports whether some filling of t's holes has the shape.
func (t Text) Fits(shape Shape) bool { return t.Misfit(shape) < 0 }

// Misfit returns the offset of the first literal character after which no filling
// of t's holes has the shape: the length of t if its end is at fault, and -1 if
// some filling has the shape.
func (t Text) Misfit(shape Shape) int {
	m, err := newMatcher(shape)
	if err != nil {
		return -1 // a test compiles every shape
	}
	at := 0
	for part, isHole := range t.Parts() {
		if isHole {
			m.readAnything()
			at += len(part)
			continue
		}
		for part != "" {
			r, size := utf8.DecodeRuneInString(part)
			if !m.read(r) {
				return at
			}
			part = part[size:]
			at += size
		}
	}
	if !m.matched() {
		return at
	}
	return -1
}

// A matcher follows all the ways through a shape at once. Package regexp does the
// same, but cannot be told that a part of its input is unknown.
type matcher struct {
	program []syntax.Inst
	states  []uint32 // the instructions that the text so far may have led to
	reached []bool   // by instruction, whether it is among the states
	spare   []uint32
}

func newMatcher(shape Shape) (*matcher, error) {
	parsed, err := syntax.Parse(string(shape), syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil, err
	}
	m := &matcher{program: program.Inst, reached: make([]bool, len(program.Inst))}
	m.reach(uint32(program.Start))
	return m, nil
}

// reach adds a state, and those that follow from it with no input.
func (m *matcher) reach(state uint32) {
	if m.reached[state] {
		return
	}
	m.reached[state] = true
	m.states = append(m.states, state)
	switch inst := &m.program[state]; inst.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		m.reach(inst.Out)
		m.reach(inst.Arg)
	case syntax.InstCapture, syntax.InstNop:
		m.reach(inst.Out)
	}
}

// read moves on by one character, and reports whether any way is left.
func (m *matcher) read(r rune) bool {
	before := m.states
	m.states, m.spare = m.spare[:0], before
	for _, state := range before {
		m.reached[state] = false
	}
	for _, state := range before {
		if inst := &m.program[state]; takesInput(inst) && inst.MatchRune(r) {
			m.reach(inst.Out)
		}
	}
	return len(m.states) > 0
}

// readAnything adds every state that any text could lead to.
func (m *matcher) readAnything() {
	for i := 0; i < len(m.states); i++ { //nolint:intrange // the list grows meanwhile
		if inst := &m.program[m.states[i]]; takesInput(inst) {
			m.reach(inst.Out)
		}
	}
}

func (m *matcher) matched() bool {
	for _, state := range m.states {
		if m.program[state].Op == syntax.InstMatch {
			return true
		}
	}
	return false
}

func takesInput(inst *syntax.Inst) bool { return len(inst.Rune) > 0 }
