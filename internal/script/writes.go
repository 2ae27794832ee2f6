package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs/internal/source"
)

// writes returns the texts that a command is given in here-documents or, with none, what it puts into a file.
func (r *reader) writes(call source.Call, statement *syntax.Stmt) []source.Write {
	file, appends := r.destination(statement)
	var writes []source.Write
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			content := r.heredoc(redirect)
			typed := append(source.Assignments(content), spanOf(redirect.Hdoc))
			writes = append(writes, source.Write{Text: r.text.Of(content).Named(file), Appends: appends, Typed: typed})
		}
	}
	if writes != nil {
		return writes
	}

	args := source.Words(call.Args)
	if file != "" && len(args) == 2 && path.Base(args[0].Text) == "echo" && !r.text.IsUnknown(args[1].Text) {
		text := r.text.Of(inOrder(call.Args[1], args[1].Line)).Named(file)
		typed := append(source.Assignments(call.Args[1]), call.Typed)
		return []source.Write{{Text: text, Appends: appends, IsArgument: true, Typed: typed}}
	}

	if edited := editedFile(call); edited != "" {
		file = edited
	}
	if file == "" || r.isFedByPipe(statement) {
		return nil
	}
	text := r.text.Of(source.Value{{Line: args[0].Line}}).Named(file)
	text.Unseen = "is written by a command"
	return []source.Write{{Text: text}}
}

// isFedByPipe reports whether a statement is a tee whose text was recorded for the command before it.
func (r *reader) isFedByPipe(statement *syntax.Stmt) bool {
	hasInput := func(redirect *syntax.Redirect) bool {
		return redirect.Op == syntax.RdrIn || redirect.Op == syntax.WordHdoc
	}
	return teeOf(statement) != nil && !slices.ContainsFunc(statement.Redirs, hasInput)
}

// destination returns the file that a statement's output goes to, or "". It may do so by a
// redirection, as tee, or through a pipe to tee.
func (r *reader) destination(statement *syntax.Stmt) (file string, appends bool) {
	tee := teeOf(statement)
	for _, redirect := range statement.Redirs {
		isOutput := redirect.N == nil || redirect.N.Value == "1"
		if tee == nil && isOutput && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut) {
			return r.expand(redirect.Word).String(), redirect.Op == syntax.AppOut
		}
	}
	if next := r.pipes[statement]; tee == nil && next != nil {
		tee = teeOf(next)
	}
	if tee == nil {
		return "", false
	}
	appends = slices.ContainsFunc(tee.Args, func(w *syntax.Word) bool { return w.Lit() == "-a" || w.Lit() == "--append" })
	return r.expand(tee.Args[len(tee.Args)-1]).String(), appends
}

// teeOf returns a statement's command if that calls tee, and otherwise nil.
func teeOf(statement *syntax.Stmt) *syntax.CallExpr {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || !slices.ContainsFunc(call.Args, func(w *syntax.Word) bool { return w.Lit() == "tee" }) {
		return nil
	}
	return call
}

// editedFile returns the file that a command changes in place or replaces, or "".
func editedFile(call source.Call) string {
	replaces, mayEdit, isInPlace := false, false, false
	for _, arg := range call.Args {
		word := arg.String()
		switch path.Base(word) {
		case "cp", "mv", "sponge":
			replaces = true
		case "sed", "yq":
			mayEdit = true
		}
		if long, isLong := strings.CutPrefix(word, "--"); isLong {
			isInPlace = isInPlace || long == "inplace" || strings.HasPrefix(long, "in-place")
		} else {
			isInPlace = isInPlace || strings.HasPrefix(word, "-") && strings.Contains(word, "i")
		}
	}
	if replaces || mayEdit && isInPlace {
		return call.Args[len(call.Args)-1].String()
	}
	return ""
}

// heredoc returns the text of a here-document, with as many lines as it was typed on.
func (r *reader) heredoc(redirect *syntax.Redirect) source.Value {
	delimiter := redirect.Word.Lit()
	isQuoted := delimiter == "" || strings.Contains(delimiter, `\`)
	var content source.Value
	for _, part := range redirect.Hdoc.Parts {
		literal, isLiteral := part.(*syntax.Lit)
		v := r.expandParts([]syntax.WordPart{part}, inHeredoc)
		switch {
		case isLiteral && isQuoted:
			v[0].Text = literal.Value
		case !isLiteral && strings.Contains(v.String(), "\n"):
			v = source.Value{r.unknown(part)}
		}
		content = append(content, inOrder(v, lineOf(part))...)
	}
	if redirect.Op == syntax.DashHdoc {
		removeTabs(content)
	}
	return content
}

// inOrder returns a value as if all of it had been typed from a line on, and none in an assignment.
func inOrder(v source.Value, line int) source.Value {
	v = slices.Clone(v)
	for i := range v {
		v[i].Line = line
		line += strings.Count(v[i].Text, "\n")
	}
	return v
}

// removeTabs removes the tabs that start a line, as "<<-" does.
func removeTabs(v source.Value) {
	startsLine := true
	for i, p := range v {
		var b strings.Builder
		for line := range strings.Lines(p.Text) {
			if startsLine {
				line = strings.TrimLeft(line, "\t")
			}
			b.WriteString(line)
			startsLine = strings.HasSuffix(line, "\n")
		}
		v[i].Text = b.String()
	}
}
