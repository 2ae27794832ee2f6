// Kubeletargs checks, compares and renders kubelet flags. Run it with --help.
package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

//go:embed help.txt
var help string

// The exit codes.
const (
	fine    = 0
	problem = 1 // or a difference
	misuse  = 2 // or an unreadable file
)

// A command is one run.
type command struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	inputs     []string
	argv       []string // after "--", or nil
	target     flags.Target
	to         formats.Format
	configOut  string
	configPath string
	json       bool
}

func main() {
	c := command{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	code, err := c.run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "kubeletargs:", err)
		code = misuse
	}
	os.Exit(code)
}

// run returns an exit code, or an error of usage or of reading and writing.
func (c *command) run(args []string) (int, error) {
	if len(args) == 0 {
		fmt.Fprint(c.stderr, help)
		return misuse, nil
	}
	run, known := map[string]func() (int, error){"render": c.render, "check": c.check, "diff": c.diff}[args[0]]
	switch {
	case args[0] == "--help" || args[0] == "-h" || args[0] == "help":
		return c.print(help)
	case args[0] == "--version" || args[0] == "version":
		return c.print(version())
	case !known:
		return misuse, fmt.Errorf("%q is not render, check or diff; see kubeletargs --help", args[0])
	}
	switch err := c.parseOptions(args[0], args[1:]); {
	case errors.Is(err, pflag.ErrHelp):
		return c.print(help)
	case err != nil:
		return misuse, err
	}
	return run()
}

func (c *command) parseOptions(name string, args []string) error {
	fs := pflag.NewFlagSet(name, pflag.ContinueOnError)
	fs.SetOutput(io.Discard)
	var waive []string
	to := string(formats.Shell)
	if name != "diff" {
		fs.StringVar(&c.target.Version, "kubelet-version", "", "")
		fs.BoolVar(&c.target.Windows, "windows", false, "")
		fs.BoolVar(&c.target.Partial, "partial", false, "")
		fs.StringSliceVar(&waive, "waive", nil, "")
	}
	if name == "render" {
		fs.StringVar(&to, "to", to, "")
		fs.StringVar(&c.configOut, "config-out", "", "")
		fs.StringVar(&c.configPath, "config-path", "", "")
	} else {
		fs.BoolVar(&c.json, "json", false, "")
	}
	if err := fs.Parse(args); err != nil {
		return fmt.Errorf("%w; kubelet's own flags go after --", err)
	}
	for _, option := range []string{"kubelet-version", "config-out", "config-path"} {
		if f := fs.Lookup(option); f != nil && f.Changed && f.Value.String() == "" {
			return fmt.Errorf("--%s is empty", option) // as an unset shell variable leaves it
		}
	}
	if c.configPath != "" && c.configOut == "" {
		return errors.New("--config-path needs --config-out")
	}
	for _, code := range waive {
		c.target.Waive = append(c.target.Waive, kubeletargs.Code(code))
	}
	if c.inputs = fs.Args(); fs.ArgsLenAtDash() >= 0 {
		c.inputs, c.argv = c.inputs[:fs.ArgsLenAtDash()], append([]string{}, c.inputs[fs.ArgsLenAtDash():]...)
	}
	if name == "diff" && (len(c.inputs) != 2 || c.argv != nil) {
		return errors.New("diff takes two inputs; see kubeletargs --help")
	}
	if len(c.inputs) == 0 && c.argv == nil {
		return errors.New("give a spec file, - for standard input, or flags after --; see kubeletargs --help")
	}
	var err error
	if c.to, err = formats.Parse(to); err != nil {
		return fmt.Errorf("%w (the formats are %s)", err, strings.Trim(fmt.Sprint(formats.All()), "[]"))
	}
	return nil
}

func (c *command) print(text string) (int, error) {
	_, err := io.WriteString(c.stdout, text)
	return fine, err
}

func version() string {
	name := "kubeletargs"
	if info, ok := debug.ReadBuildInfo(); ok {
		name += " " + info.Main.Version
	}
	return name + "\nknows kubelet " + strings.Join(flags.Releases(), ", ") + "\n"
}
