package scan_test

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/scan"
)

// A scanCase is one file. A line that ends in "#!code" must have an error with that
// code, and one that ends in "#?code" a warning. No other line may have a problem.
// The marks are removed before the file is read.
type scanCase struct {
	name    string
	file    string // by default, a.yaml
	format  formats.Format
	version string // the caller's; by default 1.34, and "own" for none
	text    string
	dropIn  string // the content of FILE.d/a.yaml, if there is one
	places  int
}

// unmark returns a text without its marks, and the problems that they stand for.
func unmark(file, text string) (string, []string) {
	var b strings.Builder
	var want []string
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\n")) {
		number++
		for _, mark := range []string{" #!", " #?"} {
			if before, code, found := strings.Cut(line, mark); found && !strings.HasPrefix(code, "/") {
				want = append(want, fmt.Sprintf("%s:%d%s%s", file, number, mark, strings.TrimSpace(code)))
				line = before + "\n"
			}
		}
		b.WriteString(line)
	}
	return b.String(), want
}

func marks(problems kubeletargs.Problems) []string {
	var all []string
	for _, p := range problems {
		mark := " #!"
		if p.Warning {
			mark = " #?"
		}
		all = append(all, fmt.Sprintf("%s:%d%s%s", p.File, p.Line, mark, p.Code))
	}
	return all
}

func (c scanCase) options() scan.Options {
	options := scan.Options{Format: c.format, Target: flags.Target{Version: c.version}}
	switch c.version {
	case "":
		options.Target.Version = "1.34"
	case "own":
		options.Target.Version = ""
	}
	return options
}

// folder returns the case's files, with the given content of its main one.
func (c scanCase) folder(file string, data []byte) fstest.MapFS {
	fsys := fstest.MapFS{file: {Data: data}}
	if c.dropIn != "" {
		fsys[file+".d/a.yaml"] = &fstest.MapFile{Data: []byte(c.dropIn)}
	}
	return fsys
}

// savings are the ways in which people's editors save a file.
var savings = map[string]func(string) []byte{
	"as written":       func(s string) []byte { return []byte(s) },
	"CRLF and a mark":  func(s string) []byte { return []byte("\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n")) },
	"no last line end": func(s string) []byte { return []byte(strings.TrimRight(s, "\n")) },
	"UTF-16": func(s string) []byte {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\uFEFF" + s)) {
			data = append(data, byte(unit), byte(unit>>8))
		}
		return data
	},
}

// isForNode reports whether a text is one that a shell or systemd reads, and no YAML or MIME, whose readers take any saving.
func isForNode(text string) bool {
	root, err := document.ParseYAML(text)
	return !strings.HasPrefix(text, "MIME") && (err != nil || len(root) == 0 || root[0].Kind != document.Map || strings.HasPrefix(text, "#!"))
}

// namesTheSaving reports whether a problem says what a shell or systemd would misread in how a file was saved.
func namesTheSaving(problems kubeletargs.Problems) bool {
	return strings.Contains(problems.Error(), "byte-order mark") || strings.Contains(problems.Error(), "UTF-16")
}

func allCases() map[string][]scanCase {
	return map[string][]scanCase{
		"Bottlerocket": bottlerocketCases, "eksctl": eksctlCases,
		"kind": kindCases, "Talos machines": talosMachineCases,
		"kubeadm": kubeadmCases, "cloud-init": cloudInitCases,
		"Cluster API": clusterAPICases, "patches": patchCases, "EKS": eksCases, "scripts": scriptCases, "others": otherCases,
		"config files": configFileCases, "Secrets": secretCases, "Talos": talosCases, "k3s": k3sCases,
		"EKS routes": eksRouteCases,
		"kOps":       kopsCases, "OpenShift": openShiftCases, "kubespray": kubesprayCases,

		"k0s": k0sCases, "Rancher": rancherCases, "containers": containerCases, "patches of no kind": kindlessPatchCases,

		"variables": variableCases, "hidden": hiddenCases, "tables": tableCases, "configz": configzCases,
		"templates": templateCases(), "Terraform": terraformCases,
	}
}

// token matches what stands for a placeholder while a text is parsed.
var token = regexp.MustCompile(`hole[0-9a-f]{8}`)

func TestCheck(t *testing.T) {
	for group, cases := range allCases() {
		for _, c := range cases {
			t.Run(group+"/"+c.name, func(t *testing.T) {
				file := c.file
				if file == "" {
					file = "a.yaml"
				}
				text, want := unmark(file, c.text)
				if c.places == 0 && !strings.Contains(c.text, " #!") {
					want = append([]string{file + ":0 #!unresolved"}, want...) // there is nothing to judge
				}
				for how, save := range savings {
					result := scan.Check(c.folder(file, save(text)), file, c.options())
					if isForNode(text) && how != "as written" && namesTheSaving(result.Problems()) {
						continue
					}
					if diff := cmp.Diff(want, marks(result.Problems())); diff != "" || len(result.Places) != c.places {
						t.Fatalf("%s: %d places; -want +got:\n%s%v", how, len(result.Places), diff, result.Problems())
					}
					if shown := fmt.Sprint(result.Places, result.Problems()); token.MatchString(shown) {
						t.Fatalf("a token is shown: %s", shown)
					}
				}
			})
		}
	}
}

func inBase64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
