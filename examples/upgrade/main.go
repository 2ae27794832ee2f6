// Upgrade takes a kubeadm node to a later kubelet release. It drops the flags and feature
// gates that the release has removed, from the node's environment files, its config file and
// its drop-ins, and keeps every other byte. It writes nothing unless kubelet would then start.
//
//	go run ./examples/upgrade 1.35 /
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

// flagFiles are where a kubeadm node keeps its flags.
var flagFiles = map[string]formats.Format{
	"var/lib/kubelet/kubeadm-flags.env": formats.KubeadmEnv,
	"etc/default/kubelet":               formats.EnvFile,
	"etc/sysconfig/kubelet":             formats.EnvFile,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: upgrade VERSION ROOT")
	}
	dropped, err := upgrade(os.Args[2], flags.Target{Version: os.Args[1]})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(dropped)
}

func upgrade(root string, target flags.Target) (flags.Changes, error) {
	node, err := formats.ReadNode(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	upgraded, err := config.Upgrade(node.Flags, target)
	if err != nil {
		return nil, err
	}
	for name, format := range flagFiles {
		edited, err := upgradeFlags(root, name, format, target)
		if err != nil {
			return nil, err
		}
		if edited != nil {
			upgraded.Files[name] = edited
		}
	}

	// Judge the node as it would be. A removed flag may stand in a file that is not ours to edit.
	after, err := formats.ReadNode(overlay{os.DirFS(root), upgraded.Files})
	if err != nil {
		return nil, err
	}
	if err := after.Flags.Check(target).Err(); err != nil {
		return nil, err
	}
	for name, data := range upgraded.Files {
		if err := replace(filepath.Join(root, name), data); err != nil {
			return nil, err
		}
	}
	return upgraded.Dropped, nil
}

// upgradeFlags returns an environment file without what was removed, or nil if it needs no change.
func upgradeFlags(root, name string, format formats.Format, target flags.Target) ([]byte, error) {
	old, err := os.ReadFile(filepath.Join(root, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	set, _ := format.Decode(name, old) // ReadNode has reported any error that matters
	set, dropped, _ := set.Upgrade(target)
	if len(dropped) == 0 {
		return nil, nil
	}
	return format.Edit(old, set, target)
}

// An overlay is a node with the contents of some files changed.
type overlay struct {
	fs.FS
	changed map[string][]byte
}

func (o overlay) Open(name string) (fs.File, error) {
	file, err := o.FS.Open(name)
	if data, isChanged := o.changed[name]; isChanged && err == nil {
		return changedFile{file, bytes.NewReader(data)}, nil
	}
	return file, err
}

type changedFile struct {
	fs.File
	contents *bytes.Reader
}

func (f changedFile) Read(b []byte) (int, error) { return f.contents.Read(b) }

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
