package kubeletargs_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
)

func TestDocsListEveryCode(t *testing.T) {
	var declared, listed []string
	for _, m := range regexp.MustCompile(`Code = "(.*)"`).FindAllStringSubmatch(testcases.File(t, "code.go"), -1) {
		declared = append(declared, "`"+m[1]+"`")
	}
	for _, row := range testcases.Table(t, "docs/problems.md") {
		if len(row) == 2 && strings.HasPrefix(row[0], "`") { // the page has other tables too
			listed = append(listed, row[0])
		}
	}
	if diff := cmp.Diff(declared, listed); diff != "" {
		t.Error(diff)
	}
	var returned []string
	for _, code := range kubeletargs.Codes() {
		returned = append(returned, "`"+string(code)+"`")
	}
	if diff := cmp.Diff(declared, returned); diff != "" {
		t.Errorf("Codes:\n%s", diff)
	}
}

func TestREADMEShowsTheExampleThatRuns(t *testing.T) {
	_, code, _ := strings.Cut(testcases.File(t, "README.md"), "```go\n")
	code, _, _ = strings.Cut(code, "```")
	if code == "" || !strings.Contains(strings.ReplaceAll(testcases.File(t, "example_test.go"), "\n\t", "\n"), code) {
		t.Errorf("example_test.go does not have:\n%s", code)
	}
}

// TestGuideShowsTheCodeThatRuns holds the guide's blocks to the functions of guide_test.go. An
// Example is shown as its body and then its output, and any other function whole.
func TestGuideShowsTheCodeThatRuns(t *testing.T) {
	var want []string
	functions := regexp.MustCompile(`(?ms)^func (\w+)[^\n]*\n(.*?\n)}\n`)
	for _, m := range functions.FindAllStringSubmatch(testcases.File(t, "guide_test.go"), -1) {
		if !strings.HasPrefix(m[1], "Example") {
			want = append(want, "```go\n"+m[0]+"```")
			continue
		}
		body := regexp.MustCompile(`(?m)^\t`).ReplaceAllString(m[2], "")
		code, output, _ := strings.Cut(body, "// Output:\n")
		output = regexp.MustCompile(`(?m)^// ?`).ReplaceAllString(output, "")
		want = append(want, "```go\n"+code+"```", "```text\n"+output+"```")
	}
	shown := regexp.MustCompile("(?s)```.*?```").FindAllString(testcases.File(t, "docs/guide.md"), -1)
	if diff := cmp.Diff(want, shown); diff != "" || want == nil {
		t.Errorf("-guide_test.go +docs/guide.md:\n%s", diff)
	}
}

func TestDocsNameTheKnownReleases(t *testing.T) {
	releases := flags.Releases()
	for _, page := range []string{"README.md", "docs/releases.md"} {
		if span := releases[0] + " to " + releases[len(releases)-1]; !strings.Contains(testcases.File(t, page), span) {
			t.Errorf("%s does not say %q", page, span)
		}
	}
}
