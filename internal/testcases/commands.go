package testcases

import "testing"

// A Command is a line of commands.jsonl: a call of the command in an empty folder.
type Command struct {
	Area, Why string
	Files     map[string]string
	Args      []string
	Stdin     string

	Exit      []int             // the codes that are right
	OrRefused bool              `json:"or_refused"` // exit code 1 is right too, whatever is said
	Says      []string          // what the output must hold
	Never     []string          // what it must not hold
	Writes    map[string]string // what files must hold afterwards; no other may change or appear
}

// Commands returns the calls of the command.
func Commands(t testing.TB) []Command { return read[Command](t, "commands.jsonl") }
