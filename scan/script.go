package scan

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// maxScript is the size of the largest script that is parsed. The parser has no limit on
// nesting, so a larger one could exhaust the stack. EC2's user data has at most 16 KiB.
const maxScript = 128 << 10

// A script is a shell script that is being read. It is never run: a variable is
// known only where an assignment that always runs has given it a value.
type script struct {
	*scanner
	outline
	scope

	text     text
	expanded int          // bytes that variables have expanded to
	judged   map[int]bool // the lines whose settings were handed on
	warnings int          // of lines that were not

	hasDoubts bool // a variable was used that may have been changed unseen

	declared map[*syntax.FuncDecl]bool // the functions that have been read where they stand
	called   map[*syntax.FuncDecl]bool // and where they are called

	pipes map[*syntax.Stmt]*syntax.Stmt // the statement that reads each one's output
}

// readScript judges a script's calls of bootstrap.sh and kubelet and the files that
// it writes, and warns of anything else in it that looks like kubelet's settings.
func (s *scanner) readScript(t text) {
	if len(t.content) > maxScript {
		s.warnOfMention(t, "in a script of more than 128 KiB")
		return
	}
	// A shell takes any bytes, such as a comment in Latin-1, and the parser only UTF-8.
	content := strings.ToValidUTF8(t.content, "\uFFFD")
	file, err := syntax.NewParser().Parse(strings.NewReader(content), "")
	var parseErr syntax.ParseError
	switch {
	case errors.As(err, &parseErr) && t.depth == 0 && strings.Contains(t.content, "eks/bootstrap.sh"):
		const cause = "the script is not valid Bash; a quote or bracket that opens here may not be closed"
		s.note(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: t.at(int(parseErr.Pos.Line())), Cause: cause})
		return
	case err != nil:
		s.warnOfMention(t, "in a script that cannot be parsed")
		return
	}
	first := len(s.places)
	sh := s.newScript(t, file)
	sh.readAll(file)
	sh.warnOfRest(file, content)
	if sh.expanded > kubeletargs.MaxText {
		s.notJudged(t.site, t.at(1), "in variables that expand to more than 1 MiB")
	}
	if sh.hasDoubts && !t.isGuess {
		s.warnOfLikelyErrors(t, file, s.places[first:])
	}
}

func (s *scanner) newScript(t text, file *syntax.File) *script {
	return &script{
		scanner:  s,
		outline:  outlineOf(file),
		scope:    scope{variables: map[string]variable{}},
		text:     t,
		judged:   map[int]bool{},
		declared: map[*syntax.FuncDecl]bool{},
		called:   map[*syntax.FuncDecl]bool{},
		pipes:    map[*syntax.Stmt]*syntax.Stmt{},
	}
}

func (sh *script) readAll(file *syntax.File) {
	for _, statement := range file.Stmts {
		sh.readStatement(statement)
	}
}

// warnOfLikelyErrors reads a script again as if no function or sourced file changed a
// variable unseen, and warns of each error that the places which are sure do not have.
func (s *scanner) warnOfLikelyErrors(t text, file *syntax.File, sure []Place) {
	guess := scanner{options: s.options, source: s.source, mask: s.mask}
	t.isGuess = true
	guess.newScript(t, file).readAll(file)

	type fault struct {
		line       int
		flag, code string
	}
	isReported := map[fault]bool{}
	for _, p := range kubeletargs.ProblemsOf(Result{Places: sure}.Err()) {
		isReported[fault{p.Line, p.Flag, string(p.Code)}] = true
	}
	for _, p := range kubeletargs.ProblemsOf(Result{Places: guess.places}.Err()) {
		if f := (fault{p.Line, p.Flag, string(p.Code)}); !isReported[f] {
			isReported[f] = true
			p.Code, p.Warning = kubeletargs.Unresolved, true
			p.Cause += ", unless a variable has another value when this runs"
			s.note(p)
		}
	}
}

func (sh *script) readStatement(statement *syntax.Stmt) {
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		if len(command.Args) == 0 {
			sh.assign(command.Assigns)
		}
		sh.readCommand(command, statement)
		sh.noteEffects(command)
	case *syntax.DeclClause:
		sh.assign(command.Args)
		sh.noteEffects(command)
	case *syntax.FuncDecl:
		sh.readFunction(command)
	case nil:
	default:
		sh.readCompound(command)
	}
}

// readCompound reads the statements within a condition, a loop or a
// pipeline. What one assigns is known to those after it in its branch, and unknown
// in the other branches and in the end.
func (sh *script) readCompound(command syntax.Command) {
	outer := len(sh.assigned)
	forget := func() {
		sh.forget(sh.assigned[outer:])
		sh.assigned = sh.assigned[:outer]
	}
	syntax.Walk(command, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.CaseItem: // an else is an IfClause too
			forget()
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe {
				sh.pipes[node.X] = node.Y
			}
		case *syntax.Stmt:
			sh.readStatement(node)
			return false
		}
		sh.forget(namesSetBy(node))
		return true
	})
	forget()
}

// readCommand reads a simple command with its here-documents.
func (sh *script) readCommand(call *syntax.CallExpr, statement *syntax.Stmt) {
	var fields []value
	for _, word := range call.Args {
		fields = append(fields, sh.expand(word).split()...)
	}
	words := wordsOf(fields)
	recorded := len(sh.places) + len(sh.unjudged)
	sh.readCall(call, statement, fields, words)
	sh.readHeredocs(statement)
	if len(sh.places)+len(sh.unjudged) == recorded {
		sh.warnOfEdit(words, statement)
	}
}

// readCall judges a command if it is bootstrap.sh, kubelet or k3s, or echoes into a file of kubelet's.
func (sh *script) readCall(call *syntax.CallExpr, statement *syntax.Stmt, fields []value, words []kubeletargs.Word) {
	if len(words) == 0 {
		return
	}
	line := sh.text.at(words[0].Line).Line
	program := path.Base(words[0].Text)
	switch start := indexBootstrap(words); {
	case program == "echo":
		if name := sh.destination(statement); languageAt(name) != unknown && len(words) == 2 {
			sh.readNodeFile(sh.inner(words[1].Line, words[1].Text), name)
			sh.markJudged(fields)
		}
	case start >= 0:
		reading := sh.readBootstrap(words[start:], fields[start:])
		sh.judge(sh.text.called("bootstrap.sh"), line, reading.Place(sh.text.place))
		sh.markJudged(fields)
	case installer.StartsKubelet(words):
		sh.judge(sh.text.called("kubelet"), line, installer.ReadCommand(words, "").Place(sh.text.place))
		sh.markJudged(fields)
	case installer.StartsKubelet(sh.unknownAsFlags(words)):
		sh.notJudged(sh.text.site, sh.text.at(words[0].Line), "that only running the script would give")
		sh.markJudged(fields)
	default:
		sh.readK3sCall(call, fields)
	}
}

// unknownAsFlags returns words with a flag in place of each that is wholly unknown.
func (sh *script) unknownAsFlags(words []kubeletargs.Word) []kubeletargs.Word {
	words = slices.Clone(words)
	for i := range words {
		if sh.isToken(words[i].Text) {
			words[i].Text = "--unknown"
		}
	}
	return words
}

// indexBootstrap returns the index of the first argument for EKS's bootstrap.sh, or
// -1 if the words are no call of it.
func indexBootstrap(words []kubeletargs.Word) int {
	isOption := func(w kubeletargs.Word) bool { return w.Text == installer.BootstrapOption }
	hasOption := slices.ContainsFunc(words, isOption)
	isRenamed := len(words) > 2 && isOption(words[2]) // as in "$SCRIPT cluster --kubelet-extra-args"
	for i, word := range words {
		switch program := path.Base(word.Text); {
		case strings.HasSuffix(word.Text, "eks/bootstrap.sh"):
			return i + 1
		case slices.Contains([]string{"sudo", "exec", "bash", "sh", "env", "time"}, program):
		case strings.HasPrefix(word.Text, "-"): // an option of one of those
		case program == "bootstrap.sh" && hasOption, isRenamed:
			return i + 1
		default:
			return -1
		}
	}
	return -1
}

// readBootstrap reads the arguments of bootstrap.sh, and gives each flag the line on
// which it was typed, which may be that of a variable.
func (sh *script) readBootstrap(words []kubeletargs.Word, fields []value) installer.Reading {
	reading := installer.ReadBootstrapCall(words)
	for i := 1; i < len(words); i++ {
		switch previous := words[i-1].Text; {
		case previous == installer.BootstrapOption:
			fields[i].locate(reading.Words)
		case sh.isToken(words[i].Text) && !strings.HasPrefix(previous, "--"):
			const cause = "this expansion may give bootstrap.sh flags for kubelet, which were not judged"
			reading.Problems = append(reading.Problems, installer.NotJudged(words[i].Source, cause))
		}
	}
	return reading
}

func (sh *script) markJudged(fields []value) {
	for _, field := range fields {
		for _, p := range field {
			for i := range strings.Count(p.text, "\n") + 1 {
				sh.judged[p.line+i] = true
			}
		}
	}
}

// warnOfRest warns of each line that speaks of kubelet's settings and was not judged.
func (sh *script) warnOfRest(file *syntax.File, source string) {
	warn := func(node syntax.Node, content string, index func(string) int) {
		if offset := index(content); offset >= 0 {
			sh.warnOfLine(int(node.Pos().Line()) + strings.Count(content[:offset], "\n"))
		}
	}
	var searchedTo syntax.Pos // so that a command within another is not searched again
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp: // which reads a variable, and sets nothing
			return false
		case *syntax.Lit:
			warn(node, node.Value, indexSettings)
		case *syntax.SglQuoted:
			warn(node, node.Value, indexSettings)
		case *syntax.CallExpr:
			if node.End().After(searchedTo) {
				searchedTo = node.End()
				warn(node, sourceOf(node, source), installer.IndexCall)
			}
		}
		return true
	})
}

// warnOfLine warns that the settings on a line were not judged, unless they were.
func (sh *script) warnOfLine(line int) {
	if !sh.judged[line] && sh.warnings < report.MaxProblems {
		sh.notJudged(sh.text.site, sh.text.at(line), "in a command that is not read")
		sh.judged[line] = true
		sh.warnings++
	}
}

// sourceOf returns the text of a node of a script.
func sourceOf(node syntax.Node, source string) string {
	end := min(int(node.End().Offset()), len(source))
	return source[min(int(node.Pos().Offset()), end):end]
}

// indexSettings returns the offset of what looks like kubelet's settings in one word of a script, or -1.
func indexSettings(word string) int {
	if strings.HasPrefix(word, "-") && installer.IsK3sKubeletKey(flagName(word)) { // with one dash or two
		return 0
	}
	return installer.IndexMention(word)
}

// flagName returns the name that starts a text, without its dashes.
func flagName(text string) string { return strings.TrimLeft(text[:chars.Name.Span(text)], "-") }
