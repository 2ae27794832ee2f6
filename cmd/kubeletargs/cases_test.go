package main

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func TestCommandCases(t *testing.T) {
	for _, c := range tc.Commands(t) {
		t.Run(c.Area+"/"+c.Why, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, c.Files)
			stdout, stderr, code := f.runArgs(c.Args, c.Stdin)
			output := stdout + stderr
			if c.OrRefused && code == problem {
				c.Exit, c.Says, c.Writes = []int{problem}, nil, nil
			}
			if !slices.Contains(c.Exit, code) {
				t.Errorf("got exit code %d, want one of %v:\n%s", code, c.Exit, output)
			}
			for _, text := range c.Says {
				if !strings.Contains(output, text) {
					t.Errorf("the output lacks %q:\n%s", text, output)
				}
			}
			for _, text := range c.Never {
				if strings.Contains(output, text) {
					t.Errorf("the output holds %q:\n%s", text, output)
				}
			}
			f.checkWrites(c.Files, c.Writes)
		})
	}
}

// checkWrites fails the test unless each file in writes holds its text, and all
// other files are those that were there before, unchanged.
func (f folder) checkWrites(before, writes map[string]string) {
	for name, text := range writes {
		if got := f.read(name); !strings.Contains(got, text) {
			f.Errorf("%s lacks %q:\n%s", name, text, got)
		}
	}
	found := 0
	err := fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		old, existed := before[name]
		if existed {
			found++
		}
		if _, mayChange := writes[name]; !mayChange && (!existed || f.read(name) != old) {
			f.Errorf("%s was written", name)
		}
		return nil
	})
	if err != nil || found != len(before) {
		f.Errorf("%d of %d files are left: %v", found, len(before), err)
	}
}
