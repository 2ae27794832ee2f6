package scan_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/scan"
)

func folder(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

const planted = worker + "        planted: x\n"

func TestAFolderPassesOverWhatIsNotOurs(t *testing.T) {
	result := scan.Check(folder(map[string]string{
		"r/b.yaml":      planted,
		"r/a/pool.yml":  "flags: {max-pods: -1}",
		"r/README.md":   planted,
		"r/main.go":     "// kubeletExtraArgs",
		"r/.git/a.yaml": planted,
		"r/values.yaml": "labels: {a: ' b'}\nkubelet: {enabled: true}",
		"r/broken.yaml": "a: b: c",
		"r/crd.yaml":    "kind: CustomResourceDefinition\nspec: {kubeletExtraArgs: {type: object}}",
		"r/binary":      "\x00" + planted,
		"other.yaml":    planted,
	}), "r", scan.Options{Folder: "top"})
	want := []string{"top/r/a/pool.yml:1 #!invalid-value", "top/r/b.yaml:9 #!unknown-flag"}
	if diff := cmp.Diff(want, marks(result.Problems())); diff != "" {
		t.Error(diff)
	}
}

func TestK3sFilesAreMergedByItsRules(t *testing.T) {
	fsys := folder(map[string]string{
		"k3s/config.yaml":           "token: a\nnode-label: [a=1]\nkubelet-arg: [v=2]",
		"k3s/config.yaml.d/1.yaml":  "node-label: [c=3]",
		"k3s/config.yaml.d/2.YML":   "node-label+: [d=4]\nkubelet-arg+: [planted=x]",
		"k3s/config.yaml.d/3.saved": "node-label: [e=5]",
	})
	for _, name := range []string{"k3s", "k3s/config.yaml"} {
		result := scan.Check(fsys, name, scan.Options{})
		want := []string{"k3s/config.yaml:2 #?unused", "k3s/config.yaml.d/2.YML:2 #!unknown-flag"}
		if diff := cmp.Diff(want, marks(result.Problems())); diff != "" || len(result.Places) != 1 {
			t.Fatalf("%s: %d places\n%s", name, len(result.Places), diff)
		}
		if got := result.Places[0].Flags.Labels().String(); got != "c=3,d=4" {
			t.Errorf("%s: got the labels %s", name, got)
		}
	}
}

func TestFlagsAreLaidOverEachPlace(t *testing.T) {
	over, _ := flags.Parse([]string{"--max-pods=5"})
	text := worker + "        max-pods: '-1'\n"
	if result := scan.CheckText("a", []byte(text+"---\n"+text), scan.Options{Over: over}); result.Err() != nil || len(result.Places) != 2 {
		t.Errorf("%d places: %v", len(result.Places), result.Err())
	}
}

func TestProblemsAreCappedForEachPlace(t *testing.T) {
	many := worker
	for i := range 80 {
		many += fmt.Sprintf("        planted-%d: x\n", i)
	}
	result := scan.CheckText("a", []byte(many+strings.Repeat("---\n"+planted, 60)), scan.Options{})
	if got := len(result.Problems()); got != 51+60 {
		t.Errorf("got %d problems", got)
	}
}

func TestLinksAndHugeFilesCostNothing(t *testing.T) {
	outside, dir := t.TempDir(), t.TempDir()
	err := errors.Join(
		os.WriteFile(filepath.Join(outside, "a.yaml"), []byte(planted), 0o600),
		os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(worker), 0o600),
		os.WriteFile(filepath.Join(dir, "huge.yaml"), []byte(strings.Repeat("a: b\n", 1000)), 0o600),
		os.Truncate(filepath.Join(dir, "huge.yaml"), 1<<30),
		os.Symlink(outside, filepath.Join(dir, "out")),
		os.Symlink(filepath.Join(outside, "a.yaml"), filepath.Join(dir, "out.yaml")),
		os.Symlink(".", filepath.Join(dir, "loop")))
	if err != nil {
		t.Fatal(err)
	}
	var result scan.Result
	cost := testcases.Allocated(func() { result = scan.Check(os.DirFS(dir), ".", scan.Options{}) })
	if len(result.Places) != 1 || len(result.Problems()) != 0 || cost > 1<<20 {
		t.Errorf("%d places for %d bytes: %v", len(result.Places), cost, result.Problems())
	}
}

func TestALargeFileOfNoKnownKindIsNotPassedOver(t *testing.T) {
	const lines = 50_000
	text := strings.Repeat("a line\n", lines) + "kubelet --max-pods=5\n"
	result := scan.Check(fstest.MapFS{"Nodefile": {Data: []byte(text)}, "a.yaml": {Data: []byte(worker)}}, ".", scan.Options{})
	want := []string{fmt.Sprintf("Nodefile:%d #?unresolved", lines+1)}
	if diff := cmp.Diff(want, marks(result.Problems())); diff != "" {
		t.Error(diff)
	}
}

func TestADeepScriptIsRefusedAndDoesNotExhaustTheStack(t *testing.T) {
	script := "#!/bin/sh\n" + strings.Repeat("a|", 500_000) + "\n" + call + "--kubelet-extra-args --v=2"
	want := []string{"a:1 #!limit", "a:3 #?unresolved"}
	if diff := cmp.Diff(want, marks(scan.CheckText("a", []byte(script), scan.Options{}).Problems())); diff != "" {
		t.Error(diff)
	}
}

func TestNoSecretIsShown(t *testing.T) {
	for _, text := range []string{
		worker + "        manifest-url-header: 'A: hunter2 {{ x }}'\n",
		worker + "        storage-driver-pasword: ${P:=hunter2}\n  files: [{path: /etc/default/kubelet, content: export A=hunter2}]",
		worker + "        v: hunter2: x\n",
		"#!/bin/sh\nP=hunter2\n" + call + `--kubelet-extra-args "--planted=$P $(login hunter2)" $P`,
		"#!/bin/sh\n" + call + "hunter2 'hunter2",
		"#!/bin/sh\nsed s/KUBELET_EXTRA_ARGS=/hunter2/",
		mimeHead + "--//\nhunter2\n\nkind: NodeConfig",
		"token: hunter2\nkubelet-arg: [manifest-url-header=hunter2]",
		"machine: {token: hunter2, kubelet: {extraConfig: {staticPodURLHeader: {A: hunter2}}}}",
	} {
		result := scan.CheckText("a", []byte(text), scan.Options{})
		if shown := fmt.Sprintf("%v %#v", result, result); result.Err() == nil || strings.Contains(shown, "hunter2") {
			t.Errorf("%q gives %v", text, result.Problems())
		}
	}
}

func TestCarriageReturnsAlone(t *testing.T) {
	for text, want := range map[string]string{
		worker + "---\n" + planted: "a:18 #!unknown-flag",
		"#!/bin/sh\n" + call:       "a:1 #!syntax",
	} {
		result := scan.CheckText("a", []byte(strings.ReplaceAll(text, "\n", "\r")), scan.Options{})
		if diff := cmp.Diff([]string{want}, marks(result.Problems())); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAScriptMayHaveACommentInLatin1(t *testing.T) {
	script := "#!/bin/sh\n# caf\xe9\n" + call + "--kubelet-extra-args --planted=x"
	want := []string{"a:3 #!unknown-flag"}
	if diff := cmp.Diff(want, marks(scan.CheckText("a", []byte(script), scan.Options{}).Problems())); diff != "" {
		t.Error(diff)
	}
}

func TestAMissingFileIsUnreadable(t *testing.T) {
	if err := scan.Check(fstest.MapFS{}, "none", scan.Options{}).Err(); !errors.Is(err, kubeletargs.Unreadable) {
		t.Error(err)
	}
}

// templates returns a folder of files like a provider's: each has a control plane and a
// pool, among objects that are not about kubelet.
func templates(t testing.TB, files int) fstest.MapFS {
	text := testcases.File(t, "examples/capi-provider/templates/cluster-template.yaml")
	fsys := fstest.MapFS{}
	for i := range files {
		fsys[fmt.Sprintf("%d/%d.yaml", i%10, i)] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func TestOrderIsStableAndCostIsLinear(t *testing.T) {
	cost := func(files int) (bytes uint64, places string) {
		fsys := templates(t, files)
		var result scan.Result
		bytes = testcases.Allocated(func() { result = scan.Check(fsys, ".", scan.Options{}) })
		for _, place := range result.Places {
			places += fmt.Sprintln(place.File, place.Line, place.Name)
		}
		return bytes, places
	}
	small, first := cost(30)
	if _, again := cost(30); again != first || strings.Count(first, "\n") != 90 {
		t.Error(cmp.Diff(first, again), strings.Count(first, "\n"))
	}
	if large, _ := cost(300); large > 12*small {
		t.Errorf("ten times the files take %d bytes, not about ten times %d", large, small)
	}
}

func TestOddTextsCostLittle(t *testing.T) {
	for name, shape := range map[string][3]string{
		"open variables":   {worker + "        a: ", "${", "\n"},
		"many variables":   {worker + "        node-labels: ", "${A}", "\n"},
		"open Jinja":       {worker + "        a: x", "{{", "\n"},
		"many documents":   {"", "---\n" + planted, ""},
		"many mentions":    {"kind: A\nb:\n", "- {kubeletExtraArgs: a}\n", ""},
		"many operations":  {"", "- {op: add, path: " + joinArgs + "/-, value: {name: v}}\n", ""},
		"many parts":       {mimeHead, nodePart + "    flags: [--v=2]\n", "--//--"},
		"doubling":         {"#!/bin/sh\nA=kubelet\n", "A=$A$A\n", call},
		"many calls":       {"#!/bin/sh\n", call + "\n", ""},
		"k3s's options":    {"#!/bin/sh\nk3s server ", "--kubelet-arg v=2 $A ", ""},
		"many secrets":     {secret + "data:\n", "  a: " + inBase64(badConfig) + "\n", ""},
		"open brackets":    {"#!/bin/sh\nkubelet ", "$(", ""},
		"open defaults":    {worker + "        a: ", "${B:-", "\n"},
		"nested blocks":    {"#!/bin/sh\n", "{ ", "kubelet"},
		"many assignments": {"KUBELET_A=--v=2\n", "KUBELET_B=--v=2\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			cost := func(size int) uint64 {
				text := []byte(shape[0] + strings.Repeat(shape[1], size/len(shape[1])) + shape[2])
				return testcases.Allocated(func() { scan.CheckText("a", text, scan.Options{}) })
			}
			if small, large := cost(10_000), cost(100_000); large > 20*small+200_000 {
				t.Errorf("ten times the input takes %d bytes, not about ten times %d", large, small)
			}
		})
	}
}

func TestANameThatIsNoUTF8FailsNoScan(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.Mkdir(filepath.Join(dir, "caf\xe9"), 0o700), os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(worker), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	result := scan.Check(os.DirFS(dir), ".", scan.Options{})
	if diff := cmp.Diff([]string{"caf\xe9:0 #?unreadable"}, marks(result.Problems())); diff != "" || len(result.Places) != 1 {
		t.Errorf("%d places\n%s", len(result.Places), diff)
	}
}

func TestALinkThatAnInstallerWouldReadIsNamed(t *testing.T) {
	fsys := folder(map[string]string{"k3s/config.yaml": "node-label: [a=1]", "else": "kubelet-arg"})
	fsys["k3s/config.yaml.d/a.yaml"] = &fstest.MapFile{Data: []byte("../../else"), Mode: fs.ModeSymlink}
	for _, name := range []string{"k3s", "k3s/config.yaml"} {
		got := marks(scan.Check(fsys, name, scan.Options{}).Problems())
		if diff := cmp.Diff([]string{"k3s/config.yaml.d/a.yaml:1 #?unresolved"}, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestABlankIsDoubtedOnlyInAFolder(t *testing.T) {
	for flag, inFolder := range map[string]string{
		"--node-labels=pool=%s":  "#?unresolved",
		"--cluster-dns=__DNS__":  "#?unresolved",
		"--node-labels=pool=5%s": "#!invalid-value",
	} {
		fsys := fstest.MapFS{"a.sh": {Data: []byte("kubelet " + flag)}}
		for name, want := range map[string]string{".": inFolder, "a.sh": "#!invalid-value"} {
			got := marks(scan.Check(fsys, name, scan.Options{}).Problems())
			if diff := cmp.Diff([]string{"a.sh:1 " + want}, got); diff != "" {
				t.Errorf("%s in %s: %s", flag, name, diff)
			}
		}
	}
}

func TestAPatchWithNoSignOfAnInstallerIsNoPlace(t *testing.T) {
	const text = "kind: Secret\n---\n- {op: add, path: /spec/args/-, value: --verbose}\n"
	if result := scan.Check(fstest.MapFS{"a.yaml": {Data: []byte(text)}}, ".", scan.Options{}); result.Places != nil {
		t.Errorf("%v", result.Places)
	}
}
