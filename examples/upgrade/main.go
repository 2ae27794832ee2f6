// Upgrade drops from kubeadm's flags file what a new kubelet release has removed,
// and keeps the other flags, and every byte outside their variable.
//
//	go run ./examples/upgrade 1.35 /var/lib/kubelet/kubeadm-flags.env
package main

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: upgrade VERSION FILE")
	}
	dropped, err := upgrade(os.Args[2], flags.Target{Version: os.Args[1]})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(dropped)
}

func upgrade(file string, target flags.Target) (flags.Changes, error) {
	old, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	set, err := formats.KubeadmEnv.Decode(file, old)
	if err != nil {
		return nil, err
	}
	set, dropped, err := set.Upgrade(target)
	if err != nil {
		return nil, err
	}
	edited, err := formats.KubeadmEnv.Edit(old, set, target)
	if err != nil || len(dropped) == 0 {
		return nil, err
	}
	return dropped, replace(file, edited)
}

// replace renames a new file into place, so that a full disk cannot leave half of one.
func replace(file string, data []byte) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	if err := os.WriteFile(file+".new", data, info.Mode()); err != nil {
		return errors.Join(err, os.Remove(file+".new"))
	}
	return os.Rename(file+".new", file)
}
