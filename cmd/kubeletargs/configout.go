package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubeletargs/kubeletargs"
)

// lostFrom returns a problem for each thing that a file would lose if text replaced
// it: all of it if it is no KubeletConfiguration, and otherwise each field, taint,
// sysctl and comment that text lacks. Values may change.
func lostFrom(file string, text []byte) (kubeletargs.Problems, error) {
	old, err := readOld(file)
	if err != nil || len(bytes.TrimSpace(old)) == 0 {
		return nil, err
	}
	refuse := func(line int, what string) kubeletargs.Problem {
		return kubeletargs.Problem{
			Code:   kubeletargs.Dropped,
			Source: kubeletargs.Source{File: file, Line: line},
			Cause:  "--config-out would " + what + "; give --force to allow that",
		}
	}
	before, ok := parseConfig(old)
	if !ok {
		return kubeletargs.Problems{refuse(0, "replace this file, which is not one KubeletConfiguration")}, nil
	}
	after, ok := parseConfig(text)
	if !ok {
		return kubeletargs.Problems{refuse(0, "replace this file with one that cannot be compared with it")}, nil
	}

	var problems kubeletargs.Problems
	for _, field := range lostFields(before.Content[0], after.Content[0], "") {
		problems = append(problems, refuse(field.Line, "remove the field "+field.Text))
	}
	for _, list := range [...]string{"registerWithTaints", "allowedUnsafeSysctls"} {
		for _, line := range lostItems(valueOf(before.Content[0], list), valueOf(after.Content[0], list)) {
			problems = append(problems, refuse(line, "remove this item of "+list))
		}
	}
	for _, line := range lostComments(before, old, text) {
		problems = append(problems, refuse(line, "remove this comment"))
	}
	const most = 200 // more than a KubeletConfiguration has fields
	return problems[:min(len(problems), most)], nil
}

// readOld returns what is in a file, which need not exist.
func readOld(file string) ([]byte, error) {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", file)
	case info.Size() > kubeletargs.MaxText:
		return nil, fmt.Errorf("%s is too large for a KubeletConfiguration; give --force to replace it", file)
	}
	return os.ReadFile(file)
}

// parseConfig returns the document in data, and whether data is one KubeletConfiguration.
func parseConfig(data []byte) (*yaml.Node, bool) {
	var doc, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if decoder.Decode(&doc) != nil {
		return nil, false
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || next.Content[0].ShortTag() != "!!null") {
		return nil, false
	}
	kind := valueOf(doc.Content[0], "kind")
	return &doc, kind != nil && kind.Value == "KubeletConfiguration"
}

// valueOf returns the value under a key, or nil if n is no map with that key.
func valueOf(n *yaml.Node, key string) *yaml.Node {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return cmp.Or(n.Content[i+1].Alias, n.Content[i+1])
		}
	}
	return nil
}

// lostItems returns the line of each item of the list before that the list after lacks.
// If there is no list after, it is the field that is lost.
func lostItems(before, after *yaml.Node) []int {
	if before == nil || after == nil {
		return nil
	}
	kept := map[string]bool{}
	for _, item := range after.Content {
		kept[identityOf(item)] = true
	}
	var lines []int
	for _, item := range before.Content {
		if !kept[identityOf(item)] {
			lines = append(lines, item.Line)
		}
	}
	return lines
}

// identityOf returns a sysctl's name, or a taint's key and effect.
func identityOf(item *yaml.Node) string {
	item = cmp.Or(item.Alias, item)
	key, effect := valueOf(item, "key"), valueOf(item, "effect")
	if key == nil || effect == nil {
		return item.Value
	}
	return key.Value + ":" + effect.Value
}

// lostFields returns the path and line of each field of before that after lacks.
func lostFields(before, after *yaml.Node, prefix string) []kubeletargs.Word {
	if before.Kind == yaml.AliasNode {
		before = before.Alias
	}
	var lost []kubeletargs.Word
	for i := 0; before.Kind == yaml.MappingNode && i < len(before.Content); i += 2 {
		key := before.Content[i]
		path := prefix + fieldName(key.Value)
		if kept := valueOf(after, key.Value); kept != nil {
			lost = append(lost, lostFields(before.Content[i+1], kept, path+".")...)
		} else {
			lost = append(lost, kubeletargs.Word{Text: path, Source: kubeletargs.Source{Line: key.Line}})
		}
	}
	return lost
}

// fieldName returns a key for a message. One that was typed so that it runs on into
// its value, which may be secret, is cut short.
func fieldName(key string) string {
	if end := strings.IndexAny(key, ":= "); end >= 0 {
		key = key[:end] + "..."
	}
	return strings.Trim(strconv.QuoteToASCII(fmt.Sprintf("%.100s", key)), `"`)
}

// lostComments returns the line of each comment in the old text that the new one lacks.
func lostComments(doc *yaml.Node, old, text []byte) []int {
	comments := map[string]bool{}
	addComments(doc, comments)
	lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	for line := range strings.Lines(lineEnds.Replace(string(text))) {
		delete(comments, commentIn(line, comments))
	}
	var lines []int
	number := 0
	for line := range strings.Lines(lineEnds.Replace(string(old))) {
		number++
		if commentIn(line, comments) != "" {
			lines = append(lines, number)
		}
	}
	return lines
}

func addComments(n *yaml.Node, comments map[string]bool) {
	for line := range strings.Lines(n.HeadComment + "\n" + n.LineComment + "\n" + n.FootComment) {
		comments[strings.TrimSpace(line)] = true
	}
	for _, child := range n.Content {
		addComments(child, comments)
	}
}

// commentIn returns the one of the comments that ends a line, or "".
func commentIn(line string, comments map[string]bool) string {
	line = strings.TrimSpace(line)
	for i := range len(line) {
		if line[i] == '#' && comments[line[i:]] {
			return line[i:]
		}
	}
	return ""
}

// holdsSecret reports whether a config file has a field that may hold a credential.
func holdsSecret(text []byte) bool {
	doc, ok := parseConfig(text)
	return !ok || slices.ContainsFunc([]string{"staticPodURL", "staticPodURLHeader"}, func(field string) bool {
		return valueOf(doc.Content[0], field) != nil
	})
}
