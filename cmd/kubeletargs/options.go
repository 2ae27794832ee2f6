package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/kubeletargs/kubeletargs/formats"
)

// parseOptions reads the options and inputs of the named subcommand.
func (c *command) parseOptions(name string, args []string) error {
	c.name = name
	options := pflag.NewFlagSet(name, pflag.ContinueOnError)
	options.SetOutput(io.Discard)
	var waive, placeholders []string
	to := string(formats.Shell)
	options.StringVar(&c.target.Version, "kubelet-version", "", "")
	options.BoolVar(&c.target.Windows, "windows", false, "")
	options.StringSliceVar(&waive, "waive", nil, "")
	if name != "diff" {
		options.BoolVar(&c.target.Partial, "partial", false, "")
	}
	if name == "check" {
		options.BoolVar(&c.merge, "merge", false, "")
		options.BoolVar(&c.strict, "strict", false, "")
		options.BoolVar(&c.skipUnrelated, "skip-unrelated", false, "")
		options.StringVar(&c.output, "output", "text", "")
	}
	if name == "upgrade" {
		options.StringVar(&c.from, "from", "", "")
		options.BoolVar(&c.write, "write", false, "")
	}
	if name == "check" || name == "render" || name == "upgrade" {
		options.StringSliceVar(&placeholders, "placeholders", nil, "")
	}
	if name == "render" || name == "explain" || name == "diff" {
		options.StringVar(&c.place.text, "place", "", "")
	}
	if name == "render" {
		options.StringVar(&to, "to", to, "")
		options.StringVar(&c.configOut, "config-out", "", "")
		options.StringVar(&c.configPath, "config-path", "", "")
		options.BoolVar(&c.force, "force", false, "")
	} else {
		options.BoolVar(&c.json, "json", false, "")
	}
	if err := parseOnce(options, args); err != nil {
		return err
	}
	for _, option := range []string{"kubelet-version", "from", "config-out", "config-path", "place"} {
		if f := options.Lookup(option); f != nil && f.Changed && f.Value.String() == "" {
			return fmt.Errorf("--%s is empty", option) // as an unset shell variable leaves it
		}
	}

	c.inputs = options.Args()
	if dash := options.ArgsLenAtDash(); dash >= 0 {
		c.argv = append([]string{}, c.inputs[dash:]...)
		c.inputs = c.inputs[:dash]
	}
	var err error
	if c.to, err = formats.Parse(to); err != nil {
		return fmt.Errorf("%w (the formats are %s)", err, joined(formats.All()))
	}
	if c.target.Waive, err = parseWaivers(waive); err != nil {
		return err
	}
	if c.placeholders, err = parsePlaceholders(placeholders); err != nil {
		return fmt.Errorf("--placeholders: %w", err)
	}
	if c.json && !options.Changed("output") {
		c.output = "json"
	}
	if err := c.checkOptions(name); err != nil || name != "check" && name != "upgrade" {
		return err
	}

	file, err := c.readOptionsFile()
	c.policy = file.policy
	if c.target.Version != "" {
		c.from = cmp.Or(c.from, file.version) // the release that the repository is on
	}
	c.target.Version = cmp.Or(c.target.Version, file.version)
	if !options.Changed("placeholders") {
		c.placeholders = file.placeholders
	}
	return err
}

// parseOnce parses args. It refuses a second value for an option that takes one, which would replace the first.
func parseOnce(options *pflag.FlagSet, args []string) error {
	var repeated string
	err := options.ParseAll(args, func(option *pflag.Flag, value string) error {
		_, isList := option.Value.(pflag.SliceValue)
		if isSwitch := option.NoOptDefVal != ""; option.Changed && !isList && !isSwitch {
			repeated = option.Name
		}
		return options.Set(option.Name, value)
	})
	switch {
	case err != nil:
		return fmt.Errorf("%w; kubelet's own flags go after --", err)
	case repeated != "":
		return fmt.Errorf("--%s is given more than once, and takes one value", repeated)
	}
	return nil
}

// checkOptions refuses options and inputs that do not go together.
func (c *command) checkOptions(name string) error {
	switch {
	case name == "diff" && (len(c.inputs) != 2 || c.argv != nil):
		return errors.New("diff takes two inputs; see kubeletargs --help")
	case len(c.inputs) == 0 && c.argv == nil:
		return errors.New("give a spec file, - for standard input, or flags after --; see kubeletargs --help")
	case name == "check" && outputs[c.output] == nil:
		return fmt.Errorf("--output: %q is none of %s", c.output, joined(slices.Sorted(maps.Keys(outputs))))
	case c.json && c.output != "json":
		return errors.New("--json is --output json, so give only one of the two")
	case c.skipUnrelated && c.merge:
		return errors.New("--skip-unrelated takes no --merge, since each input is then a layer")
	case c.configOut == "" && c.configPath != "":
		return errors.New("--config-path needs --config-out")
	case c.configOut == "" && c.force:
		return errors.New("--force needs --config-out")
	case c.configOut != "" && c.placeholders != 0:
		return errors.New("--config-out takes no --placeholders, since nothing would fill them in in the file")
	case name == "check" && c.placeholders != 0 && (c.merge || c.argv != nil || slices.ContainsFunc(c.inputs, hasPrefix)):
		return errors.New("check takes --placeholders only for plain files and folders, " +
			"with no prefix, no --merge and no flags after --")
	case c.configOut != "" && rowOf(c.to).Preset.Installer != "":
		return fmt.Errorf("--config-out would add a second --config to the installer behind %s, and kubelet reads only one; "+
			"leave it out, or write a whole command line, as with --to exec-start", c.to)
	}
	return nil
}

func joined[Name ~string](names []Name) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, " ")
}
