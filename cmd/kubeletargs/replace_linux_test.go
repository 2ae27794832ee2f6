package main

import (
	bin "encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const inPlace = "render config:c.yaml --config-out c.yaml -- "

func (f folder) must(errs ...error) {
	f.Helper()
	for _, err := range errs {
		if err != nil {
			f.Fatal(err)
		}
	}
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func TestWritesStayInsideTheNode(t *testing.T) {
	const old = configHead + "maxPods: 1\n"
	// HOST stands for the test's folder, so an absolute link names a file both on the node and on this machine.
	for _, row := range []struct {
		name, input, out string
		links            map[string]string
		written          string // or "" if the run is refused
	}{
		{name: "an absolute link", links: map[string]string{"n/etc/k/c.yaml": "HOST/real/c.yaml"}, written: "nHOST/real/c.yaml"},
		{name: "to a folder", links: map[string]string{"n/etc/k": "HOST/real"}, written: "nHOST/real/c.yaml"},
		{name: "a new file there", out: "n/etc/k/new.yaml", links: map[string]string{"n/etc/k": "HOST/real"}, written: "nHOST/real/new.yaml"},
		{name: "a link that climbs out", links: map[string]string{"n/etc/k": "../../real"}, written: "n/real/c.yaml"},
		{name: "a root that is a link", input: "m", links: map[string]string{"m": "n", "n/etc/k": "HOST/real"}, written: "nHOST/real/c.yaml"},
		{name: "a link into the root", out: "out", links: map[string]string{"out": "n/etc/k/c.yaml", "n/etc/k": "HOST/real"}, written: "nHOST/real/c.yaml"},
		{name: "to what only this machine has", out: "n/x", links: map[string]string{"n/x": "HOST/host.yaml", "n/etc/k": "/real"}},
		{name: "a mask", out: "n/x", links: map[string]string{"n/x": "/dev/null", "n/etc/k": "/real"}},
		{name: "a loop", out: "x", links: map[string]string{"x": "x", "n/etc/k": "/real"}},
	} {
		t.Run(row.name, func(t *testing.T) {
			f := newFolder(t, map[string]string{
				"n/etc/systemd/system/kubelet.service": "[Service]\nExecStart=/kubelet --kubeconfig=/k --config=/etc/k/c.yaml --max-pods=50\n",
			})
			host := strings.NewReplacer("HOST", f.dir).Replace
			files := []string{"host.yaml", "real/c.yaml", "n/real/c.yaml", host("nHOST/real/c.yaml")}
			for _, name := range files {
				f.write(name, old)
			}
			for link, target := range row.links {
				f.must(os.MkdirAll(filepath.Dir(f.path(link)), 0o755), os.Symlink(host(target), f.path(link)))
			}
			input, out := "node:n", "n/etc/k/c.yaml"
			if row.input != "" {
				input = "node:" + row.input
			}
			if row.out != "" {
				out = row.out
			}
			stdout, stderr, code := f.runArgs([]string{"render", "--force", input, "--config-out", out}, "")
			isWritten := code == fine && strings.Contains(f.read(host(row.written)), "maxPods: 50")
			if row.written == "" && code != misuse || row.written != "" && (!isWritten || !strings.Contains(stdout, "--config=/etc/k/")) {
				t.Errorf("exit %d\n%s%s", code, stdout, stderr)
			}
			for _, name := range files {
				if name != host(row.written) && f.read(name) != old {
					t.Errorf("%s was written", name)
				}
			}
		})
	}
}

// listThatAdmits returns an access list, as Linux stores it, by which a user may write and the group only read.
func listThatAdmits(user uint32) []byte {
	const noID = ^uint32(0)
	list := []byte{2, 0, 0, 0}
	for _, entry := range []struct {
		tag, rights byte
		id          uint32
	}{{0x01, 6, noID}, {0x02, 6, user}, {0x04, 4, noID}, {0x10, 6, noID}, {0x20, 0, noID}} {
		list = bin.LittleEndian.AppendUint32(append(list, entry.tag, 0, entry.rights, 0), entry.id)
	}
	return list
}

func TestConfigOutKeepsExtendedAttributes(t *testing.T) {
	list := string(listThatAdmits(1234))
	for _, row := range []struct {
		name, old, flag string
		has, want       map[string]string
		mode            os.FileMode
	}{
		{name: "no list, in a folder with a default one", flag: "--max-pods=60", want: map[string]string{}, mode: 0o644},
		{
			name: "a list and a note", flag: "--max-pods=60", mode: 0o660,
			has:  map[string]string{accessList: list, "user.note": "a"},
			want: map[string]string{accessList: list, "user.note": "a"},
		},
		{
			name: "a secret that was there", old: "staticPodURL: https://example.com\n", flag: "--max-pods=60", mode: 0o660,
			has: map[string]string{accessList: list}, want: map[string]string{accessList: list},
		},
		{
			name: "a new secret", flag: "--manifest-url-header=A:hunter2", mode: 0o600,
			has: map[string]string{accessList: list, "user.note": "a"}, want: map[string]string{"user.note": "a"},
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			f := newFolder(t, map[string]string{"c.yaml": configHead + row.old})
			f.must(os.Chmod(f.path("c.yaml"), 0o644), syscall.Setxattr(f.dir, "system.posix_acl_default", listThatAdmits(4321), 0))
			for name, value := range row.has {
				f.must(syscall.Setxattr(f.path("c.yaml"), name, []byte(value), 0))
			}
			if _, stderr, code := f.run(inPlace+row.flag, ""); code != fine || f.read("c.yaml") == configHead+row.old {
				t.Fatalf("exit %d\n%s", code, stderr)
			}
			got, err := readAttributes(f.path("c.yaml"))
			info, statErr := os.Stat(f.path("c.yaml"))
			f.must(err, statErr)
			delete(got, "security.selinux")
			if diff := cmp.Diff(row.want, got); diff != "" || info.Mode() != row.mode {
				t.Errorf("got the mode %v\n%s", info.Mode(), diff)
			}
		})
	}
}

func TestConfigOutSplitsNoHardLink(t *testing.T) {
	f := newFolder(t, map[string]string{"c.yaml": configHead})
	f.must(os.Link(f.path("c.yaml"), f.path("other.yaml")))
	stdout, stderr, code := f.run("render --force config:c.yaml --config-out c.yaml -- --max-pods=60", "")
	if code != misuse || stdout != "" || !strings.Contains(stderr, "hard links") {
		t.Errorf("exit %d\n%s%s", code, stdout, stderr)
	}
	f.checkWrites(map[string]string{"c.yaml": configHead, "other.yaml": configHead}, nil)
}

func TestAFileThatChangedIsNotReplaced(t *testing.T) {
	for name, files := range map[string]map[string]string{"edited": {"c.yaml": "old"}, "created": nil} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, files)
			o, err := readOriginal(f.path("c.yaml"))
			f.must(err)
			f.write("c.yaml", "new")
			if err := o.replace([]byte("ours"), false); err == nil {
				t.Error("there is no error")
			}
			f.checkWrites(map[string]string{"c.yaml": "new"}, nil)
		})
	}
}

func TestOfRunsAtOnceNoneLosesItsChange(t *testing.T) {
	fields := map[string]string{"max-pods": "maxPods", "pods-per-core": "podsPerCore", "event-burst": "eventBurst", "registry-qps": "registryPullQPS"}
	for range 10 {
		f := newFolder(t, map[string]string{"c.yaml": configHead})
		var runs sync.WaitGroup
		var done sync.Map
		for flag, field := range fields {
			runs.Add(1)
			go func() {
				defer runs.Done()
				_, stderr, code := f.run(fmt.Sprintf("%s--%s=7", inPlace, flag), "")
				if code == fine {
					done.Store(field, true)
				} else if !strings.Contains(stderr, "run the command again") {
					t.Errorf("exit %d\n%s", code, stderr)
				}
			}()
		}
		runs.Wait()
		text := f.read("c.yaml")
		for _, field := range fields {
			if _, succeeded := done.Load(field); succeeded != strings.Contains(text, field+": 7") || text == configHead {
				t.Fatalf("the run for %s succeeded: %v; the file is\n%s", field, succeeded, text)
			}
		}
	}
}
