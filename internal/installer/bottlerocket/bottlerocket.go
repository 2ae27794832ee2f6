// Package bottlerocket describes Bottlerocket, whose user data is TOML. Its templates kubelet-config, kubelet-env and
// kubelet-exec-start-conf make kubelet's file and flags of the table settings.kubernetes, and its model
// KubernetesSettingsV1 says what that table may hold. A node does not boot with user data that the model refuses.
//
// Nothing gives kubelet one setting in two ways there. So each is read as its flag, if kubelet has
// one, though the templates make a field of most. That lets any format write what was read.
package bottlerocket

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Format is the name of the format.
const Format = "bottlerocket"

const (
	name      = "Bottlerocket"
	tableName = "settings.kubernetes"
	// guessedHeader opens the table that people look for. Bottlerocket has none, but has some whose names start so.
	guessedHeader = "[settings.kubelet]"
)

// Installer is Bottlerocket.
var Installer = installer.Installer{
	Name:    name,
	Files:   []installer.File{{Is: isUserData, Language: source.TOML, Kind: UserData(Settings)}},
	Keys:    []string{tableName},
	Formats: []installer.Format{{Name: Format, Write: write, Open: open, Preset: Preset, Partial: true}},
}

// UserData returns the kind of user data whose table settings.kubernetes has a shape.
func UserData(shape installer.Shape) *installer.Kind {
	return &installer.Kind{
		// Bottlerocket fills in no placeholder, so Terraform or envsubst must, whatever the file's name.
		Fills: installer.Always(installer.Fills{BeforeParsing: source.Template}),
		Read:  func(o installer.Object, root document.Node) installer.Findings { return read(o, root, shape) },
	}
}

// open takes a text as Bottlerocket would get it, and so with no placeholders.
func open(t source.Text) (installer.Inner, bool) {
	kind := UserData(Settings)
	kind.Fills = nil
	return installer.Inner{Text: t, Language: source.TOML, As: kind}, true
}

// isUserData reports whether a text starts as TOML does, and has a line that starts with the table's name or the guess at it.
func isUserData(t source.Text) bool {
	if !strings.Contains(t.Content, tableName) && !strings.Contains(t.Content, guessedHeader) {
		return false
	}
	isFirst := true
	for line := range strings.Lines(t.Content) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(strings.TrimLeft(line, "[ "), tableName), strings.HasPrefix(line, guessedHeader):
			return true
		case line == "", strings.ContainsAny(line[:1], "#$%{"), t.IsUnknown(line): // a comment or a placeholder
		case isFirst && !strings.HasPrefix(line, "[settings") && !strings.Contains(line, " = "):
			return false
		default:
			isFirst = false
		}
	}
	return false
}

func read(o installer.Object, root document.Node, shape installer.Shape) installer.Findings {
	var r report.Report
	kubernetes := only(only(root, "settings", &r), "kubernetes", &r)
	if kubernetes.Kind == document.Null {
		return strays(o, root)
	}
	reading := shape(o, kubernetes)
	reading.Problems = append(r.Problems(), reading.Problems...)
	// A text within a file is often a piece, which some module joins with others.
	isWhole := reading.Preset.Complete || o.Whole.IsFile()
	reading.Preset.Complete = isWhole && len(o.Text.Guesses()) == 0

	o.Site = o.Called(name)
	found := o.Place(kubernetes, reading)
	found.Places[0].Format = Format
	found.Add(strays(o, root))
	return found
}

// strays warns of each entry that looks as if it belonged in the table and lies beside it. It is no
// error, since a module may put the table's header before a piece of user data.
func strays(o installer.Object, root document.Node) installer.Findings {
	var r report.Report
	var named []document.Node
	for _, entry := range slices.Concat(root.Children, root.Peek("settings").Children) {
		isGuess := entry.Key == "kubelet"
		isSetting := slices.ContainsFunc(rows[:], func(row row) bool { return row.key == entry.Key })
		isSlip := entry.Key != "settings" && entry.Key != "kubernetes" && installer.Resembles(entry.Key, "settings", "kubernetes")
		if isGuess || isSetting || isSlip {
			r.Add(report.NotJudged(o.LineOf(entry), "this is not under "+tableName+", and was not judged"))
			named = append(named, entry)
		}
	}
	return installer.Findings{Problems: r.Problems(), Used: named}
}

// only returns a table's entry, and reports to r if TOML defines it twice.
func only(table document.Node, key string, r *report.Report) (entry document.Node) {
	isOther := func(child document.Node) bool { return child.Key != key }
	table.Children = slices.DeleteFunc(slices.Clone(table.Children), isOther)
	for field := range table.Fields(r) {
		entry = field
	}
	return entry
}
