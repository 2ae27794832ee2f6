package realwindows

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// pieces are what two values of each set are made of. The service manager knows the variables among them.
var pieces = append(strings.Split(" \t\"\"\\\\'%%<>^&|$`=,;()", ""),
	"a", "B", "10%", "OS", "%OS%", "%windir%", "%ProgramFiles(x86)%", `\"`, `C:\`,
	"é", "日本", "😀", "‘", "”", "\u00a0")

// A sample is a service's command line.
type sample struct {
	line      string
	argv      []string // what kubelet is meant to get
	isRefused bool     // we say that it would get something else
}

// A route is a format, with what makes a service's command line of its text.
type route struct {
	format formats.Format
	lineOf func(text string) (string, error)
}

func asItIs(text string) (string, error) { return text, nil }

// asEKSDoes adds the string's value to the line. Package shells shows that PowerShell gives it that value.
func asEKSDoes(text string) (string, error) {
	value, err := windows.ParseLiteral(text)
	return program + " " + value, err
}

var routes = []route{
	{formats.Windows, asItIs},
	{formats.Windows + `=C:\k\Program Files\kubelet.exe`, asItIs},
	{formats.EKSWindows, asEKSDoes},
}

// samples returns seeded lines from each writer in turn.
// Where a writer refuses, the line is what it would have written.
func samples(t *testing.T, count int) []sample {
	random := rand.New(rand.NewPCG(20, 0))
	value := func() string {
		var b strings.Builder
		for range random.IntN(5) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	var all []sample
	seeds := flagstest.Seeds()
	for len(all) < count {
		route := routes[len(all)%len(routes)]
		words, _ := flags.FromMap(map[string]string{"cert-dir": `C:\` + value(), "provider-id": value()})
		set := flags.Merge(flagstest.Set(seeds[len(all)%len(seeds)], flags.Target{Windows: true}), words)
		argv, err := set.Argv(flags.Target{Windows: true})
		if err != nil {
			continue // kubelet itself would not take it
		}
		s := sample{argv: argv}
		text, err := route.format.Encode(set, flags.Target{})
		if s.isRefused = errors.Is(err, kubeletargs.CannotCarry); s.isRefused {
			s.line, err = windows.Join(append([]string{program}, argv...))
		} else if err == nil {
			s.line, err = route.lineOf(text)
		}
		if err != nil {
			t.Fatalf("%s, %q: %v", route.format, argv, err)
		}
		all = append(all, s)
	}
	return all
}

func TestAServiceGetsWhatWeWrote(t *testing.T) {
	all := samples(t, 150)
	written, altered := 0, 0
	for i, got := range startServices(t, t.TempDir(), all) {
		s := all[i]
		isIntact := slices.Equal(got, s.argv)
		switch {
		case !s.isRefused && !isIntact:
			t.Errorf("%s\n got %q\nwant %q", s.line, got, s.argv)
		case !s.isRefused:
			written++
		case !isIntact:
			altered++
		}
		// The reader must refuse each line that the service manager alters, too.
		if _, err := formats.Windows.Decode("", []byte(s.line)); err == nil && !isIntact {
			t.Errorf("%s is read with no error, but the service gets %q", s.line, got)
		}
	}
	t.Logf("%d lines: %d written and whole, %d refused and altered", len(all), written, altered)
	if written < len(all)/3 || altered < len(all)/10 {
		t.Error("too few samples are of one of the two kinds")
	}
}

// startServices returns the arguments that a service gets for each sample, on a machine whose C:\k is the folder.
func startServices(t *testing.T, dir string, all []sample) [][]string {
	t.Helper()
	build(t, "./testdata/service", filepath.Join(dir, "kubelet.exe"))
	build(t, "./testdata/service", filepath.Join(dir, "Program Files", "kubelet.exe"))
	lines := make([]string, len(all))
	for i, s := range all {
		lines[i] = s.line
	}
	return underWine[[]string](t, dir, "service", lines)
}
