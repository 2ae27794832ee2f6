package formats

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/systemd"
)

func writeExecStart(o output) (string, error) {
	return systemd.ExecStart(slices.Concat([]string{o.option}, o.argv()))
}

func writeDropIn(o output) (string, error) {
	line, err := systemd.Environment(o.option, o.argv())
	return "[Service]\n" + line + "\n", err
}

func writeEnvFile(o output) (string, error) {
	line, err := systemd.EnvironmentFile(o.option, o.argv())
	return line + "\n", err
}
