package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func (c *command) render() (int, error) {
	r, err := c.read()
	if err != nil {
		return misuse, err
	}
	set, target := flags.Merge(r.layers...), c.to.Target(r.target)

	var config flags.Config
	var problems kubeletargs.Problems
	if c.configOut == "" {
		problems = set.Check(target)
	} else {
		path, err := filepath.Abs(c.configOut)
		if err != nil {
			return misuse, err
		}
		config, err = set.SplitConfig(target, cmp.Or(c.configPath, path))
		set, problems = config.Flags, slices.Concat(config.Warnings, kubeletargs.ProblemsOf(err))
	}
	var text string
	if problems.Err() == nil {
		text, err = c.to.Encode(set, target)
		problems = append(problems, kubeletargs.ProblemsOf(err)...)
	}
	problems = slices.Concat(r.warnings, problems)
	fmt.Fprint(c.stderr, describe(problems))
	if code := exitCode(problems); code != fine {
		return code, nil
	}

	if c.configOut != "" {
		if err := writeWhole(c.configOut, config.File); err != nil {
			return misuse, err
		}
	}
	if c.to != formats.NUL && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return c.print(text)
}

// writeWhole replaces a file in one step, or leaves it as it was. A new file is
// for its owner alone, since it may hold credentials.
func writeWhole(name string, data []byte) error {
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(name); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", name)
		}
		if name, err = filepath.EvalSymlinks(name); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".kubeletargs-*")
	if err != nil {
		return fmt.Errorf("writing %s: %w", name, errors.Unwrap(err))
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), name)
}
