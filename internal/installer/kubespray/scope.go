package kubespray

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// A scope gathers what one map of variables gives kubelet.
type scope struct {
	installer.Object
	vars document.Node

	config document.Node
	report report.Report
	used   []document.Node
}

// read follows the order of kubespray's template. Of a field that it writes twice, kubelet takes the last.
func (s *scope) read() installer.Findings {
	s.config = document.Node{Kind: document.Map, Source: s.vars.Source}
	s.addEnforced()
	for _, v := range variables {
		if !v.follows {
			s.set(v.field, s.valueOf(v))
		}
	}
	extra := s.take(extraFields, document.Map)
	isReplaced := func(field document.Node) bool { return extra.Find(field.Key) >= 0 }
	s.config.Children = append(slices.DeleteFunc(s.config.Children, isReplaced), extra.Children...)
	s.setOver(extra, variable{name: gates, field: "featureGates"}, s.gates())
	for _, v := range variables {
		if v.follows {
			s.setOver(extra, v, s.valueOf(v))
		}
	}
	reading := installer.Reading{Words: s.flags(), Config: s.config, Preset: own}
	for _, v := range flagVariables {
		reading.Add(installer.Derived(v.flag)(s.Object, s.take(v.name, document.Scalar)))
	}
	reading.Problems = s.report.Problems()

	passed := []document.Node{s.vars.Get(unusedFolder)}
	if s.used == nil {
		return installer.Findings{Passed: passed}
	}
	first := slices.MinFunc(s.used, func(a, b document.Node) int { return a.Line - b.Line })
	found := s.Place(first, reading)
	found.Used, found.Passed = s.used, passed
	return found
}

// isSwitch reports whether a variable is a boolean with the given value.
func (s *scope) isSwitch(name, value string) bool {
	n := s.vars.Peek(name)
	return n.Bare && configfile.TextAsDecoded(n) == value
}

// take returns a variable if it has one of the shapes, and otherwise null. One of another shape may be an
// expression, or belong to another role with the same names, so it is named as not judged and not refused.
func (s *scope) take(name string, shapes ...document.Kind) document.Node {
	n := s.vars.Get(name)
	if n.Kind == document.Null {
		return document.Node{}
	}
	s.used = append(s.used, n)
	if !slices.Contains(shapes, n.Kind) {
		s.report.Add(report.NotJudged(n.Source, "this is not written as "+shapes[0].String()+", and was not judged"))
		return document.Node{}
	}
	return s.Text.MapValues(n, func(text string) string {
		if strings.Contains(text, "{{") || strings.Contains(text, "{%") { // an expression of several lines
			return s.Text.Placeholder(text)
		}
		return text
	})
}

func (s *scope) set(field string, value document.Node) {
	if value.Kind != document.Null {
		s.config = s.config.With(strings.Fields(field), value)
	}
}

// setOver sets a field that the template writes after the extra ones, and reports the extra one that so is lost.
func (s *scope) setOver(extra document.Node, v variable, value document.Node) {
	s.set(v.field, value)
	winner := value
	if !installer.Has(s.vars, v.name) && v.fallback != "" {
		winner = document.String(v.fallback)
	}
	lost := installer.At(extra, v.field)
	if winner.Kind == document.Null || lost.Kind == document.Null || mayBeSame(lost, winner) {
		return
	}
	cause := "kubespray writes this field again further on, and kubelet takes the last; set " + v.name + " instead"
	s.report.Add(installer.Ignored(lost.Source, cause))
}

func mayBeSame(a, b document.Node) bool {
	if a.Kind != document.Scalar || b.Kind != document.Scalar {
		return a.Open || b.Open || a.Equal(b)
	}
	first, errA := time.ParseDuration(a.Text)
	second, errB := time.ParseDuration(b.Text)
	isSameDuration := errA == nil && errB == nil && first == second
	return a.Open || b.Open || isSameDuration || configfile.TextAsDecoded(a) == configfile.TextAsDecoded(b)
}

// valueOf returns a variable as kubelet reads it from the file, or null.
func (s *scope) valueOf(v variable) document.Node {
	if v.when != nil && !v.when(s) {
		return document.Node{}
	}
	if v.writing == tree {
		if n := s.take(v.name, document.Map, document.List); len(n.Children) > 0 {
			return n
		}
		return document.Node{}
	}
	n := s.take(v.name, document.Scalar)
	switch {
	case n.Kind == document.Null || n.Open:
	case v.writing == quoted:
		n.Bare = false
	case v.writing == boolean:
		isTrue := slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(n.Text))
		n.Text, n.Bare = strconv.FormatBool(isTrue), true
	default:
		if again, err := document.ParseOneYAML(n.Text); err == nil && len(again.Children) == 0 {
			n.Kind, n.Text, n.Bare = again.Kind, again.Text, again.Bare
		}
	}
	return n
}

// addEnforced adds the list that the template splits at commas. Two quotes, which are its default, give none.
func (s *scope) addEnforced() {
	n := s.take(enforced, document.Scalar)
	if n.Text == "" || n.Text == `""` || s.Text.Mask().Hides(n.Text) {
		return
	}
	list := document.Node{Kind: document.List, Source: n.Source}
	for text := range strings.SplitSeq(n.Text, ",") {
		item := document.String(strings.TrimSpace(text))
		item.Source = n.Source
		list.Children = append(list.Children, item)
	}
	s.set("enforceNodeAllocatable", list)
}

// gates returns the map that the template makes of a list, by putting ": " for each "=". With no gate it is null.
func (s *scope) gates() document.Node {
	list := s.take(gates, document.List)
	if own := s.vars.Peek(gates); own.Text == "" && len(own.Children) == 0 {
		list = s.take(sharedGates, document.List)
	}
	var entries []document.Node
	for item := range list.Items(&s.report) {
		line, err := document.ParseOneYAML(strings.ReplaceAll(item.Text, "=", ": "))
		key, _, _ := strings.Cut(item.Text, "=")
		switch {
		case item.Kind != document.Scalar || s.Text.Mask().Hides(key):
			s.report.Add(report.NotJudged(item.Source, "this is not written as Name=true, and was not judged"))
		case err != nil || line.Kind != document.Map || len(line.Children) != 1:
			const cause = "an item must be one Name=true or Name=false, or kubelet cannot read kubespray's file"
			s.report.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: item.Source, Cause: cause})
		default:
			entry := line.Children[0]
			entry.Source, entry.Open = item.Source, s.Text.IsUnknown(entry.Text)
			entries = append(entries, entry)
		}
	}
	if entries == nil {
		return document.Node{}
	}
	return document.Node{Kind: document.Map, Children: entries, Source: list.Source}
}

// flags returns the custom flags as systemd reads them. The template joins them
// with blanks, and puts them between double quotes in an environment file.
func (s *scope) flags() []kubeletargs.Word {
	const variable = "KUBELET_ARGS"
	list := s.take(customFlags, document.List)
	items := installer.StringsIn(list, &s.report)
	if items == nil {
		return nil
	}
	texts := installer.TextsOf(items)
	words, err := systemd.ParseEnvironmentFile(variable, variable+`="`+strings.Join(texts, " ")+"\"\n")
	for _, p := range kubeletargs.ProblemsOf(err) {
		p.Source = list.Source
		s.report.Add(p)
	}

	// With each item on a line of its own, a word's line is the number of its item.
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(text, "\n", " ")
	}
	words = installer.Locate(installer.TextsOf(words), strings.Join(texts, "\n"))
	for i, word := range words {
		words[i].Source = list.Source
		if word.Line > 0 {
			words[i].Source = items[word.Line-1].Source
		}
	}
	return words
}
