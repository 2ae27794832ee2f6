package config

import (
	"bytes"
	"io/fs"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Parse returns a set with no flags that carries a main config file, in YAML or JSON. The
// file stands for whichever one the flags of a later layer name with --config.
//
// Problems name the file, which may be "". The name says nothing of where the node has
// the file: that is for --config, or else for [At].
//
// The error is for text that no release could read. What depends on the release, such as
// an unknown field, is found by [flags.Set.Check].
func Parse(name string, data []byte) (flags.Set, error) {
	file := configfile.Parse(name, bytes.Clone(data))
	return carrying(configfile.Files{Main: &file}, file.Unread)
}

// ParseDropIn returns a set with no flags that carries one file of --config-dir, in YAML or
// JSON. Drop-ins apply in the order in which their sets are merged. Problems name the file,
// which may be "", and the error is for text that no release could read.
func ParseDropIn(name string, data []byte) (flags.Set, error) {
	file := configfile.Parse(name, bytes.Clone(data))
	return carrying(configfile.Files{HasDir: true, DropIns: []configfile.File{file}}, file.Unread)
}

// At tells s where the node has its main file. Kubelet resolves the file's relative paths
// against that folder, so [flags.Set.SplitConfig] needs it to write the file into another one. The path
// must be absolute to have an effect. It has none on a file that [Read] found, or while an absolute
// --config says where the file is.
func At(s flags.Set, path string) flags.Set {
	files := opaque.Open(s).Files()
	return opaque.As[flags.Set](opaque.Open(s).WithFiles(files.In(configfile.FolderOf(path))))
}

func carrying(files configfile.Files, err error) (flags.Set, error) {
	set := opaque.As[flags.Set](setting.Failed(err).WithFiles(files))
	return set, set.Err()
}

// Read returns s with the files that its --config and --config-dir name on the machine
// whose files are under root. They take the place of any that s carried. A file that is
// missing or cannot be read is an error of [flags.Set.Check], which also looks in root
// for the files that settings need.
//
// If root has the methods ReadLink and Lstat, as os.DirFS has from Go 1.25, symbolic
// links are followed as the machine would follow them, and none leads out of root.
func Read(root fs.FS, s flags.Set) flags.Set {
	if root == nil {
		return flags.Merge(s, opaque.As[flags.Set](setting.Failed(report.Errorf(kubeletargs.Unreadable, "the root is nil"))))
	}
	return opaque.As[flags.Set](opaque.Open(s).WithFilesFrom(root, func() string { return "/" }))
}

// Names returns the names of the files that s carries, in the order in which kubelet reads
// them. A file that an installer embeds has the name of the installer's input.
func Names(s flags.Set) []string {
	files := opaque.Open(s).Files()
	var names []string
	for _, file := range files.All() {
		names = append(names, file.Root.File)
	}
	return names
}
