package units

import (
	"fmt"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// ExecStart returns the ExecStart= line that runs argv.
func ExecStart(argv []string) (string, error) {
	if len(argv) == 0 {
		return "", report.Errorf(kubeletargs.CannotCarry, "ExecStart= needs a program")
	}
	var r report.Report
	if cause := unwritableProgram(argv[0]); cause != "" {
		r.Add(report.ArgProblem(kubeletargs.CannotCarry, 0, argv[0], 0, "is the program, which "+cause))
	}
	size := checkArgs(&r, argv, "")
	if r.Failed() {
		return "", r.Err()
	}
	var b strings.Builder
	b.Grow(len("ExecStart=") + size + spare)
	b.WriteString("ExecStart=")
	for i, arg := range argv {
		if i > 0 {
			b.WriteByte(' ')
		}
		switch {
		case arg == ";": // would start another command
			b.WriteString(`\;`)
		case arg == "" || kindsIn(arg)&(wordSyntax|control) != 0:
			b.WriteByte('"')
			inCommand.write(&b, arg)
			b.WriteByte('"')
		default:
			inCommand.write(&b, arg)
		}
	}
	// systemd's limit for a line is ours for a file, less the newline.
	if b.Len() >= report.MaxText {
		return "", report.Errorf(kubeletargs.Limit, "the line has %d bytes, and systemd reads at most %d", b.Len(), report.MaxText-1)
	}
	return b.String(), nil
}

// Environment returns the Environment= line after which $name expands to argv.
func Environment(name string, argv []string) (string, error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	return route{outer: inUnitDouble, quote: '\''}.encode(`Environment="`+name+"=", argv, `"`, len(name)+len("="))
}

// EnvironmentFile returns the line of an environment file after which $name expands to argv.
func EnvironmentFile(name string, argv []string) (string, error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	return route{outer: inFileDouble, quote: '\'', refused: lineEnds}.encode(name+`="`, argv, `"`, len(name)+len("="))
}

// EnvironmentWords returns argv as text to paste into Environment='NAME=...'.
func EnvironmentWords(argv []string) (string, error) {
	return route{outer: inUnitSingle, quote: '"'}.encode("", argv, "", 0)
}

// EnvironmentFileWord returns arg as text to paste into an unquoted value, after its first word.
func EnvironmentFileWord(arg string) (string, error) {
	return route{outer: inFileBare, quote: '"', refused: lineEnds}.encode("", []string{arg}, "", 0)
}

// spare is room for a few quotes and escapes, so that most lines take one allocation.
const spare = 32

// A route is a way for arguments to reach the value of a variable.
type route struct {
	outer   escaper // for the grammar that sets the variable
	quote   byte    // for the grammar of $NAME: the one that outer leaves alone
	refused string  // bytes that outer has no escape for
}

// encode returns argv as a value between before and after. Linux limits the
// length of NAME=value, which starts as that of NAME=.
func (rt route) encode(before string, argv []string, after string, length int) (string, error) {
	var r report.Report
	size := checkArgs(&r, argv, rt.refused)
	if r.Failed() {
		return "", r.Err()
	}
	var b strings.Builder
	b.Grow(len(before) + size + spare)
	b.WriteString(before)
	for i, arg := range argv {
		if i > 0 {
			b.WriteByte(' ')
			length++
		}
		if arg == "" || kindsIn(arg)&wordSyntax != 0 {
			arg = quoteForSplitting(arg, rt.quote)
		}
		if length += len(arg); length > report.MaxArg {
			cause := fmt.Sprintf("takes the variable past Linux's limit of %d bytes", report.MaxArg)
			return "", report.Fail(report.ArgProblem(kubeletargs.Limit, i, argv[i], 0, cause))
		}
		rt.outer.write(&b, arg)
	}
	b.WriteString(after)
	return b.String(), nil
}

// quoteForSplitting returns the text that $NAME expands to the one word arg.
// Unlike in a shell, a backslash escapes within either kind of quote.
func quoteForSplitting(arg string, quote byte) string {
	var b strings.Builder
	b.Grow(len(arg) + 2)
	b.WriteByte(quote)
	for i := range len(arg) {
		if arg[i] == quote || arg[i] == '\\' {
			b.WriteByte('\\')
		}
		b.WriteByte(arg[i])
	}
	b.WriteByte(quote)
	return b.String()
}

// An escaper is the set of bytes that one place in a grammar gives a meaning.
type escaper struct {
	backslashed kind // written after a backslash
	doubled     kind // written twice
	coded       kind // written as a C escape
}

var (
	inCommand    = escaper{backslashed: backslash | doubleQuote, doubled: percent | dollar, coded: control}
	inUnitDouble = escaper{backslashed: backslash | doubleQuote, doubled: percent, coded: control}
	inUnitSingle = escaper{backslashed: backslash, doubled: percent, coded: control | singleQuote}
	// systemd needs no escape for $ and `, but takes the ones that sh needs.
	inFileDouble = escaper{backslashed: backslash | doubleQuote | dollar | backquote}
	// Nor does it for #, but our reader takes a bare one for a misplaced comment.
	inFileBare = escaper{backslashed: backslash | hash}
)

func (e escaper) write(b *strings.Builder, s string) {
	const hex = "0123456789abcdef"
	special, done := e.backslashed|e.doubled|e.coded, 0
	for i := range len(s) {
		c := s[i]
		if kinds[c]&special == 0 {
			continue
		}
		b.WriteString(s[done:i])
		done = i + 1
		switch named := strings.IndexByte(escapedBytes, c); {
		case kinds[c]&e.backslashed != 0:
			b.Write([]byte{'\\', c})
		case kinds[c]&e.doubled != 0:
			b.Write([]byte{c, c})
		case kinds[c]&control != 0 && named >= 0:
			b.Write([]byte{'\\', escapeLetters[named]})
		default:
			b.Write([]byte{'\\', 'x', hex[c>>4], hex[c&0xf]})
		}
	}
	b.WriteString(s[done:])
}

// checkArgs reports each argument that systemd cannot pass or that holds a
// refused byte. It returns the size of the arguments, with a space after each.
func checkArgs(r *report.Report, argv []string, refused string) (size int) {
	for i, arg := range argv {
		size += len(arg) + 1
		if cause := pastLimit(len(arg), size+(i+1)*pointerSize); cause != "" {
			r.Add(report.ArgProblem(kubeletargs.Limit, i, arg, 0, cause))
			break
		}
		if kindsIn(arg)&(control|nonASCII) == 0 {
			continue
		}
		if at := indexNotText(arg); at >= 0 {
			r.Add(report.ArgProblem(kubeletargs.CannotCarry, i, arg, at, "holds "+report.Char(arg[at:])+", which systemd does not take as text"))
		} else if at := strings.IndexAny(arg, refused); at >= 0 {
			r.Add(report.ArgProblem(kubeletargs.CannotCarry, i, arg, at, "holds "+report.Char(arg[at:])+", which one line of an environment file cannot hold"))
		}
	}
	return size
}

func checkName(name string) error {
	switch {
	case len(name) >= report.MaxArg:
		return report.Errorf(kubeletargs.Limit, "the variable's name is past Linux's limit of %d bytes", report.MaxArg)
	case isName(name):
		return nil
	}
	// What follows an equals sign is a value.
	if i := strings.IndexByte(name, '='); i >= 0 {
		name = name[:i+1]
	}
	return report.Errorf(kubeletargs.InvalidKey, "%s cannot name a variable: %s", report.Quote(name), nameRule)
}

// unwritableProgram is [badProgram], with the programs that ExecStart= would misread.
func unwritableProgram(program string) string {
	switch {
	case program == ";" || strings.IndexAny(program, "-@:+!|") == 0: // | since systemd 258
		return "starts with " + report.Char(program) + ", and systemd would take that for syntax"
	case strings.Contains(program, "$"):
		return `holds "$", and systemd would read that in one way for the file and in another for argument 0`
	}
	return badProgram(program)
}
