package setting

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// AddArgv reads kubelet's arguments, without the program's name, as its pflag does.
func (b *Builder) AddArgv(argv []string) {
	b.parse(len(argv), func(i int) kubeletargs.Word { return kubeletargs.Word{Text: argv[i]} })
}

// AddWords reads kubelet's arguments, each of which knows where it was written.
func (b *Builder) AddWords(words []kubeletargs.Word) {
	b.parse(len(words), func(i int) kubeletargs.Word { return words[i] })
}

// A parser is a position in a list of arguments.
type parser struct {
	*Builder
	word  func(i int) kubeletargs.Word
	count int
	next  int

	previous      Flag   // the last flag, which a stray word may belong to
	previousValue string // as it was written
	wasBare       bool   // it had no value, and nothing has followed it
}

func (b *Builder) parse(count int, word func(int) kubeletargs.Word) {
	size := 0
	for i := 0; i < count && size <= report.MaxText; i++ {
		size += len(word(i).Text) + len(" ")
	}
	if err := report.CheckSize(size - len(" ")); err != nil {
		b.AddErr(err, kubeletargs.Source{})
		return
	}
	if b.given == nil {
		room := min(count, size/len("-v2 "))
		b.given = make([]Given, 0, room)
		b.origins = make([]Origin, 0, room)
	}

	p := parser{Builder: b, word: word, count: count}
	for flagsEnded := false; p.next < count && !p.Full(); {
		switch o := p.take(); {
		case o.text == "--" && !flagsEnded:
			flagsEnded = true
		case flagsEnded || len(o.text) < 2 || o.text[0] != '-':
			p.stray(o)
		default:
			p.flag(o)
		}
	}
}

func (p *parser) take() Origin {
	w := p.word(p.next)
	p.next++
	return Origin{text: w.Text, source: w.Source, argument: p.next}
}

// flag reads the flag that o starts.
func (p *parser) flag(o Origin) {
	name, start, hasValue := SplitFlag(o.text)
	o.start = start
	if fault := scanName(name); fault != nil {
		p.malformed(o, name, fault)
		return
	}
	f := Lookup(name)
	p.previous = f
	p.previousValue = o.Value()
	p.wasBare = !hasValue && !f.NeedsValue()
	switch {
	case hasValue:
		p.AddValue(f, o)
	case f.Setting == kubelet.None:
		p.store(Given{Flag: f, Verbatim: []Arg{{Name: f.Name, Bare: true}}}, o)
	case p.wasBare:
		p.store(Given{Flag: f, Value: "true"}, o)
	case p.next == p.count:
		p.Add(lacksValue(kubeletargs.Syntax, f, o, "the flag needs a value"))
	case looksLikeFlag(p.word(p.next).Text):
		p.takeFlagForValue(f, o)
	default:
		value := p.take()
		p.previousValue = value.text
		p.AddValue(f, value)
	}
}

// NeedsValue reports whether kubelet takes the next word for f's value, if f has no "=".
func (f Flag) NeedsValue() bool { return f.Setting != kubelet.None && f.Setting.FlagType() != "bool" }

// AwaitsValue reports whether a word is a flag that takes the next word for its value.
func AwaitsValue(word string) bool {
	name, _, hasValue := SplitFlag(word)
	return strings.HasPrefix(word, "-") && !hasValue && Lookup(name).NeedsValue()
}

// takeFlagForValue reports a flag with no value before another flag. If kubelet
// would start with that flag as the value, the set holds what kubelet would get.
func (p *parser) takeFlagForValue(f Flag, o Origin) {
	problem := lacksValue(kubeletargs.Dropped, f, o, "the flag has no value, so kubelet would take the next flag for it")
	problem.Fix = accepted("--" + f.Name + "=")
	_, err := f.Grammar.Read(p.word(p.next).Text)
	problem.Strict = err == nil
	p.Add(problem)
	if problem.Strict {
		p.AddValue(f, p.take())
	}
}

func lacksValue(code kubeletargs.Code, f Flag, o Origin, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: code, Source: o.Source(), Flag: f.Name, Text: o.text, Offset: len(o.text), Cause: cause}
}

// SplitFlag returns the name in a word that starts with a dash, and the offset of its value.
func SplitFlag(word string) (name string, start int, hasValue bool) {
	name, _, hasValue = strings.Cut(word, "=")
	start = min(len(name)+len("="), len(word))
	switch {
	case strings.HasPrefix(name, "--"):
		return name[len("--"):], start, hasValue
	case name == "-h":
		return kubelet.Help.FlagName(), start, hasValue
	case name == "-v":
		return kubelet.V.FlagName(), start, hasValue
	case strings.HasPrefix(name, "-v") && !chars.IsLetter(name[len("-v")]):
		return kubelet.V.FlagName(), len("-v"), true
	}
	return name, start, hasValue
}

// looksLikeFlag is false for a negative number.
func looksLikeFlag(word string) bool {
	return strings.HasPrefix(word, "--") || len(word) > 1 && word[0] == '-' && chars.IsLetter(word[1])
}
