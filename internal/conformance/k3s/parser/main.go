// Command parser takes the arguments of k3s, and prints as JSON what k3s's own packages make of them and of
// its config files. It starts nothing. It is a module of its own, since k3s needs its own release of Kubernetes.
//
// Called as "parser merge", it reads k3s's flags for kubelet and the user's as JSON, and prints what they come to.
package main

import (
	"encoding/json"
	"log"
	"os"
	"slices"

	"github.com/k3s-io/k3s/pkg/cli/cmds"
	"github.com/k3s-io/k3s/pkg/configfilearg"
	"github.com/k3s-io/k3s/pkg/util"
	"github.com/urfave/cli/v2"
)

func main() {
	run := parse
	if slices.Equal(os.Args[1:], []string{"merge"}) {
		run = merge
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// parse sets up the commands as k3s's cmd/server does.
func parse() error {
	app := cmds.NewApp()
	app.DisableSliceFlagSeparator = true
	app.Commands = []*cli.Command{cmds.NewServerCommand(printOptions), cmds.NewAgentCommand(printOptions)}
	return app.Run(configfilearg.MustParse(os.Args))
}

func printOptions(*cli.Context) error {
	agent, server := &cmds.AgentConfig, &cmds.ServerConfig
	return json.NewEncoder(os.Stdout).Encode(struct {
		Args, Labels, Taints, NodeIPs, ClusterDNS []string
		NodeName, ResolvConf, ClusterDomain       string
		ProtectKernelDefaults                     bool
	}{
		Args: agent.ExtraKubeletArgs.Value(), Labels: agent.Labels.Value(), Taints: agent.Taints.Value(),
		NodeIPs: agent.NodeIP.Value(), ClusterDNS: server.ClusterDNS.Value(),
		NodeName: agent.NodeName, ResolvConf: agent.ResolvConf, ClusterDomain: server.ClusterDomain,
		ProtectKernelDefaults: agent.ProtectKernelDefaults,
	})
}

func merge() error {
	var in struct {
		Own   map[string]string
		Users []string
	}
	if err := json.NewDecoder(os.Stdin).Decode(&in); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(util.GetArgs(in.Own, in.Users))
}
