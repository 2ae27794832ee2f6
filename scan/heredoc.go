package scan

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// readHeredocs judges the texts that a command is given on standard input.
func (sh *script) readHeredocs(statement *syntax.Stmt) {
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc == nil {
			continue
		}
		content := sh.heredoc(redirect)
		first := int(redirect.Hdoc.Pos().Line())
		sh.readNodeFile(sh.inner(first, content), sh.destination(statement))
		for line := first; line <= int(redirect.Hdoc.End().Line()); line++ {
			sh.judged[line] = true
		}
	}
}

// inner returns a text that starts on a line of the script.
func (sh *script) inner(line int, content string) text {
	t := sh.text.within(line, content)
	t.depth++
	return t
}

// destination returns the file that a statement writes, or "". It may do so by a
// redirection, as tee, or through a pipe to tee.
func (sh *script) destination(statement *syntax.Stmt) string {
	if file := teeFile(statement); file != nil {
		return sh.expand(file).String()
	}
	for _, redirect := range statement.Redirs {
		isOutput := redirect.N == nil || redirect.N.Value == "1"
		if isOutput && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut) {
			return sh.expand(redirect.Word).String()
		}
	}
	if next := sh.pipes[statement]; next != nil {
		return sh.expand(teeFile(next)).String()
	}
	return ""
}

// teeFile returns the last argument of a call of tee, or nil for any other statement.
func teeFile(statement *syntax.Stmt) *syntax.Word {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || !slices.ContainsFunc(call.Args, func(w *syntax.Word) bool { return w.Lit() == "tee" }) {
		return nil
	}
	return call.Args[len(call.Args)-1]
}

// heredoc returns the text of a here-document, with as many lines as it was typed on.
func (sh *script) heredoc(redirect *syntax.Redirect) string {
	var b strings.Builder
	delimiter := redirect.Word.Lit()
	isQuoted := delimiter == "" || strings.Contains(delimiter, `\`)
	for _, part := range redirect.Hdoc.Parts {
		literal, isLiteral := part.(*syntax.Lit)
		if isLiteral && isQuoted {
			b.WriteString(literal.Value)
			continue
		}
		content := sh.expandParts([]syntax.WordPart{part}, inHeredoc).String()
		if !isLiteral && strings.Contains(content, "\n") {
			content = sh.unknown(part).text
		}
		b.WriteString(content)
	}
	if redirect.Op != syntax.DashHdoc {
		return b.String()
	}
	var unindented strings.Builder
	for line := range strings.Lines(b.String()) {
		unindented.WriteString(strings.TrimLeft(line, "\t"))
	}
	return unindented.String()
}
