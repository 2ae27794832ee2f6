// Installer lays a node pool's spec over its own defaults, checks the result for
// a kubelet release, and prints what the node needs.
//
//	go run ./examples/installer [-kubelet-version 1.34] [SPEC]
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

const configPath = "/var/lib/kubelet/config.yaml"

var defaults = map[string]string{
	"kubeconfig":                   "/etc/kubernetes/kubelet.conf",
	"anonymous-auth":               "false",
	"authentication-token-webhook": "true",
	"authorization-mode":           "Webhook",
	"read-only-port":               "0",
	"node-labels":                  "example.com/installer=demo",
	"eviction-hard":                "memory.available<100Mi,nodefs.available<10%,nodefs.inodesFree<5%,imagefs.available<15%",
}

//go:embed pool.yaml
var samplePool []byte

func main() {
	log.SetFlags(0)
	version := flag.String("kubelet-version", "1.34", "the release to check for")
	flag.Parse()
	name, spec := "pool.yaml", samplePool
	if flag.NArg() > 0 {
		var err error
		name = flag.Arg(0)
		if spec, err = os.ReadFile(name); err != nil {
			log.Fatal(err)
		}
	}
	if err := install(os.Stdout, name, spec, flags.Target{Version: *version}); err != nil {
		log.Fatal(err)
	}
}

func install(out io.Writer, name string, spec []byte, target flags.Target) error {
	base, err := flags.FromMap(defaults)
	if err != nil {
		return err
	}
	pool, _ := flags.ParseSpec(name, spec) // Forbid returns this error too, with its own
	if err := pool.Forbid("kubeconfig", "config"); err != nil {
		return err
	}
	set := flags.Merge(base, pool)
	own, viaAPI := set.Labels().Split()
	set = set.WithLabels(own)

	line, err := formats.Shell.Encode(set, target)
	if err != nil {
		return err
	}
	// On a kubeadm node, flags go in the packages' own environment file, which would
	// cancel a drop-in. They all stay flags, since kubeadm owns the config file.
	envFile, err := formats.EnvFile.Encode(set, target)
	if err != nil {
		return err
	}
	config, err := set.SplitConfig(target, configPath)
	if err != nil {
		return err
	}
	execStart, err := formats.ExecStart.Encode(config.Flags, target)
	if err != nil {
		return err
	}

	fmt.Fprintf(out, "# As one shell line:\nkubelet %s\n\n", line)
	fmt.Fprintf(out, "# Or, with kubeadm, as /etc/default/kubelet (deb) or /etc/sysconfig/kubelet (rpm):\n%s\n", envFile)
	fmt.Fprintf(out, "# Or, without kubeadm, as /etc/systemd/system/kubelet.service.d/20-pool.conf:\n")
	fmt.Fprintf(out, "[Service]\nExecStart=\n%s\n\n", execStart)
	fmt.Fprintf(out, "# with %s:\n%s\n", configPath, config.File)
	for key, value := range viaAPI.All() {
		fmt.Fprintf(out, "# Apply through the API: %s=%s\n", key, value)
	}
	for _, warning := range config.Warnings {
		fmt.Fprintln(out, "# Warning:", warning)
	}
	return nil
}
