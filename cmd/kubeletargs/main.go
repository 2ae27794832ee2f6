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
	"github.com/kubeletargs/kubeletargs/internal/policy"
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

	name          string // of the subcommand
	inputs        []string
	argv          []string // after "--", or nil
	target        flags.Target
	to            formats.Format
	place         choice
	configOut     string
	configPath    string
	placeholders  formats.Placeholders
	force         bool
	merge         bool
	strict        bool
	json          bool
	output        string
	skipUnrelated bool
	from          string // the release of today, for upgrade
	write         bool

	policy policy.Policy // of the repository, for check and upgrade

	replaced original // the file of configOut, as it was before the inputs were read
	drafts   drafts   // what is read in place of some files
}

func main() {
	// Nearly all that a scan allocates is one file's tree, which is soon garbage. The live heap stays small.
	debug.SetGCPercent(300)
	c := command{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	code, err := c.run(os.Args[1:])
	if err != nil {
		lines := []string{"kubeletargs: " + err.Error()}
		if problems, isList := err.(kubeletargs.Problems); isList { //nolint:errorlint // a wrapped list has more to say
			lines = describe(problems)
		}
		_ = printLines(os.Stderr, lines...) // there is nowhere else to say it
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
	subcommands := map[string]func() (int, error){
		"render": c.render, "check": c.check, "explain": c.explain, "diff": c.diff, "upgrade": c.upgrade,
	}
	run, known := subcommands[args[0]]
	switch {
	case args[0] == "--help" || args[0] == "-h" || args[0] == "help":
		return c.print(help)
	case args[0] == "--version" || args[0] == "version":
		return c.print(version())
	case !known:
		return misuse, fmt.Errorf("%q is not render, check, explain, diff or upgrade; see kubeletargs --help", args[0])
	}
	switch err := c.parseOptions(args[0], args[1:]); {
	case errors.Is(err, pflag.ErrHelp):
		return c.print(help)
	case err != nil:
		return misuse, err
	}
	return run()
}

// print writes text as it is. For anything that holds foreign text, use [printLines].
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
