// Boot lays a user's extra arguments over a distribution's defaults, as an agent
// does just before it starts kubelet, and prints the result.
//
//	go run ./examples/boot --node-labels=tier=web -v 4
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
)

// target is the distribution's kubelet, a build that keeps one flag that upstream removed.
// A node that runs today must start again, so whatever kubelet accepts is only a warning.
var target = flags.Target{
	Version: "1.35",
	Waive:   []kubeletargs.Code{kubeletargs.Strictness, kubeletargs.RemovedFlag.For("pod-infra-container-image")},
}

// kubeletArgs returns the arguments of the named node's kubelet, and warnings to log.
func kubeletArgs(node string, extra []string) (argv, warnings []string, err error) {
	// A set keeps its errors, so each later check covers these two calls too.
	defaults, _ := flags.FromMap(map[string]any{
		"hostname-override":         node,
		"kubeconfig":                "/var/lib/example/kubelet.conf",
		"node-labels":               map[string]string{"example.com/role": "worker"},
		"pod-infra-container-image": "example.com/pause:3",
		"v":                         1,
	})
	user, _ := flags.Parse(extra)

	// The user's flags may be older than this kubelet. Upgrade applies the waivers too.
	user, dropped, err := user.Upgrade(target)
	if err != nil {
		return nil, nil, err
	}
	for _, change := range dropped {
		warnings = append(warnings, "upgrade to "+target.Version+": "+change.String())
	}
	if err := user.Forbid("hostname-override", "kubeconfig"); err != nil {
		return nil, nil, err
	}

	set := flags.Override(defaults, user)
	argv, err = set.Argv(target)
	return argv, append(warnings, set.Check(target).Warnings()...), err
}

func main() {
	log.SetFlags(0)
	argv, warnings, err := kubeletArgs("node-1", os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range warnings {
		log.Print("warning: ", warning)
	}
	fmt.Println(strings.Join(argv, "\n")) // an agent would pass them to exec.Command
}
