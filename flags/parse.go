package flags

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Parse reads kubelet's arguments, without the program's name, as kubelet does.
// It checks syntax and each flag's grammar; what depends on the release, such as
// whether a flag exists, is left to [Set.Check].
func Parse(argv []string) (Set, error) {
	return parse(len(argv), func(i int) kubeletargs.Word { return kubeletargs.Word{Text: argv[i]} }, nil)
}

// ParseWords is [Parse] for arguments that know where they were written, so that
// problems, those of [Set.Check] too, have a file and a line. The problems of
// reading the words come first among the set's own.
func ParseWords(words []kubeletargs.Word, earlier ...kubeletargs.Problem) (Set, error) {
	set, err := parse(len(words), func(i int) kubeletargs.Word { return words[i] }, kubeletargs.Problems(earlier).Err())
	for _, p := range earlier {
		if p.Warning {
			set.warnings = append(set.warnings, p)
		}
	}
	return set, err
}

type parser struct {
	builder
	word     func(i int) kubeletargs.Word
	next, n  int
	previous flag // the last flag, which a stray word may belong to
	wasBare  bool // it had no value, and nothing has followed it
	hide     bool // a stray word may be part of a secret
}

func parse(n int, word func(int) kubeletargs.Word, earlier error) (Set, error) {
	p := parser{word: word, n: n}
	size := 0
	for i := 0; i < n && size <= report.MaxText; i++ {
		size += len(word(i).Text) + 1
	}
	p.AddErr(earlier, kubeletargs.Source{})
	if err := report.CheckSize(size - 1); err != nil {
		p.AddErr(err, kubeletargs.Source{})
		return p.finish()
	}
	p.reserve(min(n, size/len("-v2 ")))
	for ended := false; p.next < n && !p.Full(); {
		switch o := p.take(); {
		case o.Text == "--" && !ended:
			ended = true
		case ended || len(o.Text) < 2 || o.Text[0] != '-':
			p.stray(o)
		default:
			p.flag(o)
		}
	}
	return p.finish()
}

func (p *parser) take() origin {
	p.next++
	return origin{Word: p.word(p.next - 1), index: p.next - 1}
}

// flag reads the flag that o starts.
func (p *parser) flag(o origin) {
	name, hasValue := splitFlag(&o)
	if fault := flagName(name); fault != nil {
		p.malformed(o, name, fault)
		return
	}
	f := lookup(name)
	p.previous, p.wasBare, p.hide = f, false, false
	switch {
	case hasValue:
		p.add(f, o)
	case f.facts == nil:
		p.wasBare = true
		p.store(f, bare, o)
	case f.facts.Type == "bool":
		p.wasBare = true
		p.store(f, "true", o)
	case p.next == p.n:
		p.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: o.source(), Flag: f.name, Text: o.Text, Offset: len(o.Text),
			Cause: "the flag needs a value"})
	case looksLikeFlag(p.word(p.next).Text):
		p.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: o.source(), Flag: f.name, Text: o.Text, Offset: len(o.Text),
			Cause: "the flag has no value, so kubelet would take the next flag for it", Fix: accepted("--" + f.name + "=")})
	default:
		p.add(f, p.take())
	}
}

// splitFlag returns the name in a word that starts with a dash, and moves o to its value.
func splitFlag(o *origin) (name string, hasValue bool) {
	name, _, hasValue = strings.Cut(o.Text, "=")
	o.start = min(len(name)+1, len(o.Text))
	switch {
	case strings.HasPrefix(name, "--"):
		return name[2:], hasValue
	case name == "-h":
		return "help", hasValue
	case name == "-v":
		return "v", hasValue
	case strings.HasPrefix(name, "-v") && !isLetter(name[2]):
		o.start = len("-v")
		return "v", true
	}
	return name, hasValue
}

func isLetter(b byte) bool { return chars.Alnum.Has(b) && b > '9' }

// looksLikeFlag is false for a negative number.
func looksLikeFlag(word string) bool {
	return strings.HasPrefix(word, "--") || len(word) > 1 && word[0] == '-' && isLetter(word[1])
}

// flagName scans the name of a flag, known or not.
func flagName(name string) *report.Fault {
	if name == "" {
		return report.Faultf(kubeletargs.Syntax, 0, "a flag has no name")
	}
	if !chars.Alnum.Has(name[0]) {
		return report.Faultf(kubeletargs.Syntax, 0, "a flag's name starts with %s", report.Char(name)).Suggest(strings.TrimLeft(name, "-"))
	}
	for i := range len(name) {
		if !chars.Name.Has(name[i]) {
			// What follows may be a value, and so a secret.
			return report.Faultf(kubeletargs.Syntax, i, "flag name %s is followed by %s", report.Quote(name[:i]), report.Char(name[i:]))
		}
	}
	return nil
}

func (p *parser) malformed(o origin, name string, f *report.Fault) {
	problem := kubeletargs.Problem{Code: f.Code, Source: o.source(), Cause: f.Cause}
	if strings.HasPrefix(name, "-") {
		problem.Cause = "a flag starts with exactly two dashes"
		if known := lookup(plain(name)); known.facts != nil {
			problem.Flag = known.name
		}
	}
	p.previous, p.wasBare, p.hide = flag{}, false, report.Secret(o.Text) || report.SecretFlag(p.previous.name)
	if !p.hide {
		problem.Text, problem.Offset = o.Text, strings.Index(o.Text, name)+f.Offset
		problem.Fix = respelt(o.Text)
	}
	p.Add(problem)
}

// respelt returns the known flag that word nearly is, or "".
func respelt(word string) string {
	word = strings.TrimLeft(strings.Trim(word, "\"' \t\r\n\uFEFF"), "-–—")
	end := strings.IndexAny(word, " =")
	if end >= 0 {
		word = word[:end] + "=" + strings.TrimLeft(word[end:], " =")
	}
	if name, _, _ := strings.Cut(word, "="); lookup(name).facts == nil {
		return ""
	}
	return accepted("--" + word)
}

// accepted returns arg if it parses, and otherwise "". arg is a well-formed flag.
func accepted(arg string) string {
	if _, err := Parse([]string{arg}); err != nil {
		return ""
	}
	return arg
}

// stray reports a word that is not a flag, at which kubelet would exit.
func (p *parser) stray(o origin) {
	f, word := p.previous, o.Text
	problem := kubeletargs.Problem{Code: kubeletargs.StrayWord, Source: o.source(), Flag: f.name, Text: word, Fix: respelt(word)}
	_, notBool := strconv.ParseBool(word)
	switch {
	case word == "":
		problem.Cause = "argument " + strconv.Itoa(o.index) + " is empty, as an unset ${VARIABLE} is, and kubelet refuses that"
	case !chars.Alnum.Has(word[0]) && (problem.Fix != "" || word[0] >= 0x7f):
		problem.Flag, problem.Cause = "", report.Quote(word)+" is not a flag: it starts with "+report.Char(word)
	case p.wasBare && f.facts == nil:
		problem.Cause = `no kubelet has this flag, so it needs "=" before its value ` + report.Quote(word)
		if near := nearestFlag(f.name, anyRelease); near != "" {
			problem.Fix = accepted("--" + near + "=" + word)
		}
	case p.wasBare && notBool == nil:
		problem.Cause, problem.Fix = "a boolean flag takes no second word", accepted("--"+f.name+"="+word)
	case f.name != "" && !p.wasBare && problem.Fix == "":
		problem.Cause = report.Quote(word) + " follows the value and is not a flag; a space may have split the value"
	default:
		problem.Flag, problem.Cause = "", report.Quote(word)+" is not a flag, and kubelet takes nothing else"
	}
	p.wasBare = false
	if p.hide = p.hide || report.SecretFlag(f.name) || report.Secret(word); p.hide && word != "" {
		problem.Flag = f.name
		problem = conceal(problem)
	}
	p.Add(problem)
}
