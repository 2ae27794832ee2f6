package clusterapi

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file holds what becomes of the placeholders in a nodeRegistration that is read. A writer refuses
// what some filling would break. Here only that is an error which fails with every filling.

// A value is one text of a nodeRegistration, with its placeholders.
type value struct {
	hole.Text
	flag string
	keys []string // as for [alteredByMarshalling]
	at   kubeletargs.Source
}

// valuesWithPlaceholders returns those of a phase that reach kubelet.
func valuesWithPlaceholders(mask *hole.Mask, phase document.Node) (values []value) {
	const most = 400 // as many as the schema allows; each may be sought in all the scripts
	add := func(n document.Node, flag string, keys ...string) {
		if mask.Hides(n.Text) && !mask.Hides(flag) && len(values) < most {
			values = append(values, value{Text: mask.Restore(n.Text), flag: flag, keys: keys, at: n.Source})
		}
	}
	registration := phase.Get("nodeRegistration")
	add(registration.Get("name"), "hostname-override", "name")
	add(registration.Get("criSocket"), "container-runtime-endpoint", "criSocket")
	args := registration.Get("kubeletExtraArgs")
	if args.Kind == document.Map {
		for arg := range args.Items(new(report.Report)) { // whose problems kubeadm's reader has
			add(arg, arg.Key, "value", arg.Key)
		}
	}
	for _, arg := range source.Items(args) {
		name := arg.Peek("name").Text
		add(arg.Get("value"), name, "value", name)
	}
	for _, taint := range source.Items(registration.Get("taints")) {
		for _, key := range []string{"key", "value", "effect"} {
			add(taint.Get(key), installer.TaintsFlag, key)
		}
	}
	return values
}

// checkPlaceholders returns the problems of the placeholders in a phase of the spec.
func checkPlaceholders(o installer.Object, spec, phase document.Node, scripts scripts) kubeletargs.Problems {
	values := valuesWithPlaceholders(o.Text.Mask(), phase)
	if values == nil {
		return nil
	}
	// What an earlier tool has filled in is no longer in the text.
	hasJinja := o.Fills&source.Actions != 0 && strings.Contains(o.Text.Content, "{{") && !hasActionOutside(o, spec)
	const mostDocuments = 1000 // each looks through the whole text
	hasEscapes := !o.IsPatch && o.Documents <= mostDocuments && strings.Contains(o.Whole.Content, "$${")
	var r report.Report
	for _, v := range values {
		var p kubeletargs.Problem
		isFaulty := false
		if hasEscapes {
			p, isFaulty = unfilledVariable(scripts, v)
		}
		isJinja := hasJinja && hasOnlyExpressions(v.Text)
		if isJinja && !isFaulty && !o.IsPatch { // a ClusterClass's patch may be a Go template
			p, isFaulty = installer.RefusedByJinja(v.flag, v.Text)
		}
		if isJinja && !isFaulty {
			p, isFaulty = surelyAltered(v)
		}
		if isFaulty {
			p.Source = v.at
			r.Add(p)
		}
	}
	return r.Problems()
}

// hasOnlyExpressions reports whether each action in a text stands alone. With a directive, several
// make one placeholder.
func hasOnlyExpressions(text hole.Text) bool {
	for part, isHole := range text.Parts() {
		isSingle := strings.HasPrefix(part, "{{") && strings.Index(part, "}}") == len(part)-len("}}")
		if isHole && !isSingle && !strings.HasPrefix(part, "$") {
			return false
		}
	}
	return true
}

// hasActionOutside reports whether the object has an action that cloud-init never sees, as in its
// name. It is then some other tool's template, and that tool fills in the actions of the spec too.
func hasActionOutside(o installer.Object, spec document.Node) bool {
	var has func(n document.Node) bool
	has = func(n document.Node) bool {
		if n.ID == spec.ID {
			return false
		}
		return strings.Contains(o.Text.Show(n.Text), "{{") || slices.ContainsFunc(n.Children, has)
	}
	return has(o.Root)
}

// surelyAltered returns the problem of Jinja that Cluster API's marshaller breaks, whatever is filled in.
func surelyAltered(v value) (kubeletargs.Problem, bool) {
	for part, isHole := range v.Parts() {
		// A variable's filling decides where lines are folded, and may decide on the quotes.
		if isHole && (!hole.IsJinja(part) || hole.IndexNotJinja(part) >= 0) {
			return kubeletargs.Problem{}, false
		}
	}
	var p kubeletargs.Problem
	for _, key := range v.keys { // which one it has depends on kubeadm's release
		var isAltered bool
		if p, isAltered = alteredByMarshalling(v.flag, v.Text, key); !isAltered {
			return p, false
		}
	}
	if !mayLoseItsQuotes(v.Text) || takesOnlyNumbers(v.flag) {
		return p, true
	}
	// It is a number only with some fillings, and those are likely only if the rest is digits.
	p.Warning = true
	return p, strings.Trim(v.Literals(), "0123456789") == ""
}

// takesOnlyNumbers reports whether kubelet refuses each value of a flag that is no number.
func takesOnlyNumbers(flag string) bool {
	takes := func(text string) bool {
		_, err := setting.Lookup(setting.PlainName(flag)).Grammar.Read(text)
		return err == nil
	}
	return takes("7") && !slices.ContainsFunc([]string{"7a", "7k", "7s", "7-8"}, takes)
}

// unfilledVariable warns of a $${NAME} that nothing in the spec fills in. Clusterctl makes ${NAME} of it, and systemd
// does not expand a variable within another. It is no error, since a tool that runs before clusterctl
// may take the first "$".
func unfilledVariable(scripts scripts, v value) (kubeletargs.Problem, bool) {
	for part, isHole := range v.Parts() {
		inside, isEscaped := strings.CutPrefix(part, "$${")
		if !isHole || !isEscaped {
			continue
		}
		name := inside[:chars.Word.Span(inside)]
		if scripts.mayHave(name, "envsubst") {
			continue
		}
		cause := "clusterctl makes " + report.Quote(part[len("$"):]) +
			" of this, and no command of the object fills that in"
		return kubeletargs.Problem{Code: kubeletargs.Dropped, Warning: true, Flag: v.flag, Cause: cause}, true
	}
	return kubeletargs.Problem{}, false
}

// withMarkersUnknown returns a phase in which each value is unknown that has a marker, such as
// @@NODE_IP@@ or $NODE_IP, that the node's own commands replace in kubeadm's file.
func withMarkersUnknown(o installer.Object, spec, phase document.Node) document.Node {
	var scripts []string
	for _, command := range spec.Peek("preKubeadmCommands").Children {
		scripts = append(scripts, command.Text)
	}
	for _, file := range spec.Peek("files").Children {
		scripts = append(scripts, file.Peek("content").Text)
	}

	named := map[string]bool{}
	usesEnvsubst := false
	for _, script := range scripts {
		namesConfig := strings.Contains(script, "kubeadm") && strings.Contains(script, ".y")
		if !namesConfig || !strings.Contains(script, "sed ") && !strings.Contains(script, "envsubst") {
			continue
		}
		usesEnvsubst = usesEnvsubst || strings.Contains(script, "envsubst")
		for marker := range strings.FieldsFuncSeq(script, isOutsideMarker) {
			named[marker] = true
		}
	}
	if len(named) == 0 && !usesEnvsubst {
		return phase
	}
	return o.Text.MapValues(phase, func(value string) string {
		for marker := range strings.FieldsFuncSeq(value, isOutsideMarker) {
			isLong := len(strings.Trim(marker, "0123456789")) >= len("$IP")
			if isLong && (named[marker] || usesEnvsubst && marker[0] == '$') {
				return o.Text.Placeholder(value)
			}
		}
		return value
	})
}

func isOutsideMarker(r rune) bool {
	return !strings.ContainsRune("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@$", r)
}
