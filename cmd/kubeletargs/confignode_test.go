//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestConfigFilesAreReadInsideTheRoot(t *testing.T) {
	const unit = "[Service]\nExecStart=/usr/bin/kubelet --kubeconfig=/c.yaml --config=/c.yaml --config-dir="
	for _, row := range []struct {
		name, dir    string
		link, target string // a link to make; with no target, a pipe
		says         string
		code         int
	}{
		{name: "in a subfolder", dir: "/real", says: "maxPods: 7"},
		{name: "a missing folder", dir: "/d", says: `"/d" does not exist`, code: misuse},
		{name: "a link to the folder is not followed", dir: "/d", link: "d", target: "/real", says: "follows no link"},
		{name: "unless a slash follows it", dir: "/d/", link: "d", target: "/real", says: "maxPods: 7"},
		{name: "a link cannot lead out", dir: "/real", link: "real/z.conf", target: "../../outside.conf", says: "does not exist", code: misuse},
		{name: "a pipe is not opened", dir: "/real", link: "real/z.conf", says: "not a regular file", code: misuse},
	} {
		t.Run(row.name, func(t *testing.T) {
			f := newFolder(t, map[string]string{
				"n/etc/systemd/system/kubelet.service": unit + row.dir,
				"n/c.yaml":                             kubeletConfig,
				"n/real/a/1.conf":                      kubeletConfig + "maxPods: 7\n",
				"outside.conf":                         kubeletConfig,
			})
			var err error
			if name := filepath.Join(f.dir, "n", row.link); row.target != "" {
				err = os.Symlink(row.target, name)
			} else if row.link != "" {
				err = syscall.Mkfifo(name, 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
			if stdout, _, code := f.run("explain node:n", ""); code != row.code || !strings.Contains(stdout, row.says) {
				t.Errorf("exit %d\n%s", code, stdout)
			}
		})
	}
}

func TestRelativeConfigStartsWhereKubeletDoes(t *testing.T) {
	for _, row := range []struct{ name, settings, folder string }{
		{name: "the root", folder: "n"},
		{name: "a working directory", settings: "WorkingDirectory=/opt/k", folder: "n/opt/k"},
		{name: "one that may be missing", settings: "WorkingDirectory=-/opt/k/", folder: "n/opt/k"},
		{name: "a specifier", settings: "WorkingDirectory=/opt/%N", folder: "n/opt/kubelet"},
		{name: "the home folder", settings: "WorkingDirectory=~", folder: "n/root"},
		{name: "one that is reset", settings: "WorkingDirectory=/opt/k\nWorkingDirectory=", folder: "n"},
	} {
		t.Run(row.name, func(t *testing.T) {
			const command = "ExecStart=/usr/bin/kubelet --kubeconfig=k --config=c.yaml --config-dir=d\n"
			f := newFolder(t, map[string]string{
				"n/etc/systemd/system/kubelet.service": "[Service]\n" + command + row.settings + "\n",
				row.folder + "/k":                      "",
				row.folder + "/c.yaml":                 kubeletConfig + "maxPods: 7\n",
				row.folder + "/d/1.conf":               kubeletConfig + "podsPerCore: 3\n",
			})
			stdout, stderr, code := f.run("explain --kubelet-version 1.34 node:n", "")
			hasBoth := strings.Contains(stdout, "maxPods: 7") && strings.Contains(stdout, "podsPerCore: 3")
			if code != fine || !hasBoth || strings.Contains(stdout+stderr, "warning") {
				t.Errorf("exit %d\n%s%s", code, stdout, stderr)
			}
		})
	}
}

func TestDropInsNeedAVariableOnTheOldestRelease(t *testing.T) {
	const variable = "KUBELET_CONFIG_DROPIN_DIR_ALPHA"
	for _, row := range []struct {
		name, version, settings string
		code                    int
	}{
		{name: "not set", version: "1.29", code: problem},
		{name: "set", version: "1.29", settings: "Environment=" + variable + "=on"},
		{name: "empty, in a file", version: "1.29", settings: "EnvironmentFile=/env"},
		{name: "unset again", version: "1.29", settings: "EnvironmentFile=/env\nUnsetEnvironment=" + variable, code: problem},
		{name: "a later release", version: "1.30"},
	} {
		t.Run(row.name, func(t *testing.T) {
			const command = "ExecStart=/usr/bin/kubelet --kubeconfig=/env --config=/c.yaml --config-dir=/d\n"
			f := newFolder(t, map[string]string{
				"n/etc/systemd/system/kubelet.service": "[Service]\n" + command + row.settings + "\n",
				"n/env":                                variable + "=\n",
				"n/c.yaml":                             kubeletConfig,
				"n/d/1.conf":                           kubeletConfig,
			})
			stdout, stderr, code := f.run("check --kubelet-version "+row.version+" node:n", "")
			if code != row.code || strings.Contains(stdout+stderr, variable) != (code == problem) {
				t.Errorf("exit %d\n%s%s", code, stdout, stderr)
			}
		})
	}
}
