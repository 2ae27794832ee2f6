package windows

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

// Join returns the command line that runs the program argv[0] with the arguments
// argv[1:], as CreateProcess and a service's binary path take it. What follows
// the program and its space is what ProcessStartInfo.Arguments takes.
//
// Join refuses NUL and invalid UTF-8 with the code [kubeletargs.CannotCarry].
// Nothing can be escaped in the program, so there it also refuses a double
// quote, a control character, and a final backslash if there is a space.
func Join(argv []string) (string, error) {
	if err := checkArgs(argv, programFlaw); err != nil {
		return "", err
	}
	var b strings.Builder
	for i, arg := range argv {
		if i > 0 {
			b.WriteByte(' ')
		}
		writeArg(&b, arg)
	}
	if err := checkLength(utf16Len(b.String())); err != nil {
		return "", err
	}
	return b.String(), nil
}

// programFlaw finds what keeps argument 0 from being written as the others are.
// Go reads it as any argument, but the other parsers take its backslashes
// literally, and CommandLineToArgvW can end it at a control character.
func programFlaw(i int, arg string) *flaw {
	if i > 0 {
		return nil
	}
	const reason = "which Windows' parsers read differently in the name of a program"
	if at := strings.IndexFunc(arg, func(r rune) bool { return r == '"' || r < ' ' }); at >= 0 {
		return flawAt(arg, at, reason)
	}
	if strings.HasSuffix(arg, `\`) && strings.Contains(arg, " ") {
		return flawAt(arg, len(arg)-1, reason)
	}
	return nil
}

func writeArg(b *strings.Builder, arg string) {
	if arg != "" && !strings.ContainsAny(arg, " \t\r\n\"") {
		b.WriteString(arg)
		return
	}
	b.WriteByte('"')
	for more := true; more; {
		var part string
		part, arg, more = strings.Cut(arg, `"`)
		b.WriteString(part)
		b.WriteString(part[len(part)-finalBackslashes(part):])
		if more {
			b.WriteByte('\\')
		}
		b.WriteByte('"')
	}
}

func finalBackslashes(s string) int { return len(s) - len(strings.TrimRight(s, `\`)) }

// Split returns the program and the arguments of a command line, or nil if the
// line is empty.
//
// It refuses, with the code [kubeletargs.Syntax], what Windows' parsers disagree
// on: "" between quotes, a blank before the program, and a program that is
// quoted in part or that [Join] would refuse. It also refuses an unclosed quote,
// and a line end outside quotes, which Windows would put into an argument.
func Split(line string) ([]string, error) {
	if err := checkInput(line); err != nil {
		return nil, err
	}
	if err := checkLength(utf16Len(line)); err != nil {
		return nil, err
	}
	var argv []string
	for i := 0; i < len(line); {
		arg, end, err := readArg(line, i)
		if err == nil && i == 0 {
			err = checkProgram(line, line[:end], arg)
		}
		if err != nil {
			return nil, err
		}
		argv = append(argv, arg)
		i = len(line) - len(strings.TrimLeft(line[end:], " \t"))
	}
	return argv, nil
}

// checkProgram refuses the start of a line, which Go reads as program, if
// another parser reads something else.
func checkProgram(line, start, program string) error {
	if start == "" {
		return failAt(kubeletargs.Syntax, line, 0, "the blank at byte 0 is an empty program to some of Windows' parsers; remove it")
	}
	if start != program && start != `"`+program+`"` {
		at := 1 + strings.IndexByte(start[1:], '"')
		return failAt(kubeletargs.Syntax, line, at,
			"Windows' parsers disagree on the quote at byte %d; quote the whole program or none of it, and do not end it with a backslash", at)
	}
	if f := programFlaw(0, program); f != nil {
		return failAt(kubeletargs.Syntax, line, f.offset+(len(start)-len(program))/2, "the program %s", f.cause)
	}
	return nil
}

// readArg returns the argument that starts at an offset, and the offset of its end.
func readArg(line string, start int) (arg string, end int, err error) {
	var b strings.Builder
	open := -1 // the offset of a quote that is not closed yet
	for end = start; end < len(line); end++ {
		c := line[end]
		if open < 0 && (c == ' ' || c == '\t') {
			break
		}
		if open < 0 && (c == '\r' || c == '\n') {
			return "", 0, failAt(kubeletargs.Syntax, line, end, "the line end at byte %d would become part of an argument; a command line is one line", end)
		}
		if c != '"' {
			continue
		}
		// Before a quote, two backslashes are one, and an odd one escapes the quote.
		n := finalBackslashes(line[start:end])
		b.WriteString(line[start : end-n+n/2])
		start = end + 1
		switch {
		case n%2 == 1:
			b.WriteByte('"')
		case open < 0:
			open = end
		case strings.HasPrefix(line[start:], `"`):
			// Go and CommandLineToArgvW leave the quotes here; the C runtime and .NET stay in them.
			return "", 0, failAt(kubeletargs.Syntax, line, end, `Windows' parsers disagree on the doubled quote at byte %d; write a quote as \"`, end)
		default:
			open = -1
		}
	}
	if open >= 0 {
		return "", 0, failAt(kubeletargs.Syntax, line, open, "the quote at byte %d is never closed", open)
	}
	return b.String() + line[start:end], end, nil
}
