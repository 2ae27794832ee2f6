package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

// roots are the folders of this machine that hold a node's files.
type roots []string

// rootsOf returns the root of each input that is a node.
func rootsOf(inputs []string) roots {
	var found roots
	for _, input := range inputs {
		if root, isNode := strings.CutPrefix(input, "node:"); isNode {
			found = append(found, root)
		}
	}
	return found
}

// find returns the root that an absolute, clean path lies in, as the path spells it, and the path as that node sees it.
func (r roots) find(path string) (root, onNode string, found bool) {
	for dir := filepath.Dir(path); dir != root; dir = filepath.Dir(dir) {
		root = dir
		if slices.ContainsFunc(r, func(given string) bool { return isSameFile(given, dir) }) {
			rest := strings.TrimPrefix(filepath.ToSlash(path[len(dir):]), "/")
			return root, "/" + rest, true
		}
	}
	return "", "", false
}

// resolve returns the absolute path, with no link in it, of a file that need not exist. A link within
// a root is followed as that node would follow it, and so never leads to another file of this machine.
func (r roots) resolve(name string) (string, error) {
	if _, base := filepath.Split(name); base == "" {
		return "", fmt.Errorf("%s names a folder, and not a file", name)
	}
	if !filepath.IsAbs(name) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		name = here + string(filepath.Separator) + name // Join would apply ".." before the links
	}
	linksLeft := rootfs.MaxLinks
	return r.follow(name, &linksLeft)
}

func (r roots) follow(name string, linksLeft *int) (string, error) {
	dir, base := filepath.Split(strings.TrimRight(filepath.FromSlash(name), string(filepath.Separator)))
	if base == "" {
		return filepath.Clean(name), nil
	}
	dir, err := r.follow(dir, linksLeft)
	if err != nil {
		return "", err
	}
	name = filepath.Join(dir, base)
	target, err := os.Readlink(name)
	if err != nil {
		return name, nil //nolint:nilerr // it is no link, and any other fault shows when it is opened
	}
	if root, onNode, found := r.find(name); found {
		return followOnNode(root, onNode)
	}
	if *linksLeft--; *linksLeft < 0 {
		return "", fmt.Errorf("%s %w", name, rootfs.ErrLoop)
	}
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target
	}
	resolved, err := r.follow(target, linksLeft)
	if err == nil {
		_, err = os.Lstat(resolved) // a link to nothing is more likely a mistake than a wish for a new file
	}
	return resolved, err
}

// followOnNode returns the file or folder of this machine that a node's link leads to.
func followOnNode(root, link string) (string, error) {
	resolved, mode, err := rootfs.New(openNode(root)).Resolve(link)
	switch {
	case err != nil:
		return "", fmt.Errorf("the node's link %s cannot be followed within %s: %w", link, root, err)
	case !mode.IsDir() && !mode.IsRegular():
		return "", fmt.Errorf("the node's link %s leads to no regular file", link)
	}
	return filepath.Join(root, filepath.FromSlash(resolved)), nil
}

// pathOnNode returns the absolute path of a file of this machine. Within a root, it is as that node sees it.
func (r roots) pathOnNode(file string) (string, error) {
	abs, err := filepath.Abs(file)
	if _, onNode, found := r.find(abs); found || err != nil {
		return onNode, err
	}
	resolved, err := r.resolve(file) // a link of this machine may lead into a root
	if _, onNode, found := r.find(resolved); found || err != nil {
		return onNode, err
	}
	return abs, nil
}

// A nodeFS shows symbolic links, as os.DirFS does only from Go 1.25 on, so that
// they are resolved inside the node's root.
type nodeFS struct {
	fs.StatFS
	root string
}

func openNode(root string) nodeFS { return nodeFS{os.DirFS(root).(fs.StatFS), root} }

func (n nodeFS) ReadLink(name string) (string, error) {
	return os.Readlink(filepath.Join(n.root, name))
}

func (n nodeFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(filepath.Join(n.root, name)) }
