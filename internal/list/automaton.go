package list

// A state is what the bytes of a name have been so far. Only a key's slash shows
// that its start was a prefix, which has stricter rules. So the states follow both
// readings at once, and no byte is read twice.
type state uint64

// A state's number is the place, in a byte's row of [steps], of the six bits that hold the next state.
const (
	_ state = 6 * iota // zero stands for a name that is refused, whatever follows

	keyStart   // nothing yet, of a key or a DNS name
	domain     // a DNS name, which is a name too
	domainDash // a DNS name and then "-"
	domainDot  // a DNS name and then "."

	nameStart // nothing yet, of a value or of what follows a key's slash
	name      // letters and digits, with "-", "_" or "." between them
	nameJoint // a name and then one of those three

	stateBits = 1<<6 - 1
)

// The row of each kind of byte. A step is written as to<<from, and where there is none the name is
// refused. For example, slash has the one step nameStart<<domain: "/" may follow only a DNS name,
// and a name must then start. Shifting that row right by domain leaves nameStart in its low bits.
const (
	inName  = name<<nameStart | name<<name | name<<nameJoint
	inJoint = nameJoint<<name | nameJoint<<nameJoint

	lower      = inName | domain<<keyStart | domain<<domain | domain<<domainDash | domain<<domainDot
	digit      = lower
	upper      = inName | name<<keyStart | name<<domain | name<<domainDash | name<<domainDot
	dash       = inJoint | domainDash<<domain | domainDash<<domainDash | nameJoint<<domainDot
	dot        = inJoint | domainDot<<domain | nameJoint<<domainDash | nameJoint<<domainDot
	underscore = inJoint | nameJoint<<domain | nameJoint<<domainDash | nameJoint<<domainDot
	slash      = nameStart << domain
)

var steps = [256]state{
	'-': dash, '.': dot, '_': underscore, '/': slash,
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'N': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'n': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
}

// A stateSet has the bit 1<<s for each of its states.
type stateSet uint64

const (
	wholeKey     stateSet = 1<<domain | 1<<name
	wholeValue   stateSet = 1<<nameStart | 1<<name
	withinDomain stateSet = 1<<domain | 1<<domainDash | 1<<domainDot
	withinName   stateSet = 1<<name | 1<<nameJoint
)

func (s state) in(set stateSet) bool { return set>>s&1 != 0 }

// step returns the state that b leads to, in the low bits of its result.
func (s state) step(b byte) state { return steps[b] >> (s & stateBits) }

// after returns the state that text leads to. The loop takes two bytes at a time, since
// its own counting costs as much as a step.
func (s state) after(text string) state {
	for i := 1; i < len(text); i += 2 {
		s = s.step(text[i-1]).step(text[i])
	}
	if text != "" {
		// A last, odd byte may remain. The step is taken either way, so that no branch depends on the length.
		last := s.step(text[len(text)-1])
		if len(text)%2 == 1 {
			s = last
		}
	}
	return s & stateBits
}

// blame returns the offset of the first byte of text that leads out of a set of
// states. If none does, the text ends too early, and its last byte is to blame.
func (s state) blame(text string, within stateSet) int {
	for i := range len(text) {
		if s == domainDash && text[i] == '.' {
			return i - 1 // it is the part before the dot that ends badly
		}
		if s = s.after(text[i : i+1]); !s.in(within) {
			return i
		}
	}
	return len(text) - 1
}
