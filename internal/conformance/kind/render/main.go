// Render prints the file that kind writes for kubeadm on each node of a cluster, as a JSON list. It
// runs kind's own action on nodes that exist only in memory.
//
//	render VERSION < cluster.yaml
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"sigs.k8s.io/kind/pkg/cluster/internal/create/actions"
	action "sigs.k8s.io/kind/pkg/cluster/internal/create/actions/config"
	"sigs.k8s.io/kind/pkg/cluster/internal/providers"
	"sigs.k8s.io/kind/pkg/cluster/internal/providers/common"
	"sigs.k8s.io/kind/pkg/cluster/nodes"
	"sigs.k8s.io/kind/pkg/exec"
	"sigs.k8s.io/kind/pkg/internal/apis/config/encoding"
	"sigs.k8s.io/kind/pkg/internal/cli"
	"sigs.k8s.io/kind/pkg/log"
)

func main() {
	if err := render(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func render(version string) error {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	cluster, err := encoding.Parse(text)
	if err != nil {
		return err
	}
	cluster.Name = "kind"
	nameOf := common.MakeNodeNamer(cluster.Name)
	files := make([]string, len(cluster.Nodes))
	var p provider
	for i, n := range cluster.Nodes {
		role := string(n.Role)
		p.nodes = append(p.nodes, node{name: nameOf(role), role: role, version: version, file: &files[i]})
	}
	logger := log.NoopLogger{}
	state := actions.NewActionContext(logger, cli.StatusForLogger(logger), p, cluster)
	if err := action.NewAction().Execute(state); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(files)
}

// A provider has only the methods that the action calls.
type provider struct {
	providers.Provider
	nodes []nodes.Node
}

func (provider) String() string                           { return "docker" }
func (provider) Info() (*providers.ProviderInfo, error)   { return &providers.ProviderInfo{}, nil }
func (p provider) ListNodes(string) ([]nodes.Node, error) { return p.nodes, nil }

func (provider) GetAPIServerInternalEndpoint(string) (string, error) { return "127.0.0.1:6443", nil }

type node struct {
	name, role, version string
	file                *string // what was written to it
}

func (n node) String() string                     { return n.name }
func (n node) Role() (string, error)              { return n.role, nil }
func (node) IP() (v4, v6 string, err error)       { return "192.0.2.1", "2001:db8::1", nil }
func (node) SerialLogs(io.Writer) error           { return nil }
func (n node) Command(string, ...string) exec.Cmd { return &command{node: n} }

func (n node) CommandContext(context.Context, string, ...string) exec.Cmd { return &command{node: n} }

// A command runs nothing. The action reads only a node's version, and writes only kubeadm's file.
type command struct {
	node   node
	stdin  io.Reader
	stdout io.Writer
}

func (c *command) Run() error {
	switch {
	case c.stdin != nil:
		text, err := io.ReadAll(c.stdin)
		*c.node.file = string(text)
		return err
	case c.stdout != nil:
		_, err := io.WriteString(c.stdout, c.node.version)
		return err
	}
	return nil
}

func (c *command) SetEnv(...string) exec.Cmd    { return c }
func (c *command) SetStderr(io.Writer) exec.Cmd { return c }

func (c *command) SetStdin(r io.Reader) exec.Cmd {
	c.stdin = r
	return c
}

func (c *command) SetStdout(w io.Writer) exec.Cmd {
	c.stdout = w
	return c
}
