package shells

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/shellquote"
)

// standIns returns a PATH with a kubelet that prints its arguments, and a
// kubeletargs that renders argv and then exits with the given status.
func standIns(t *testing.T, argv []string, status string) string {
	t.Helper()
	bin, nul := t.TempDir(), ""
	for _, arg := range argv {
		nul += arg + "\x00"
	}
	write(t, bin, "shell", must(shellquote.Join(argv))+"\n")
	write(t, bin, "nul", nul)
	write(t, bin, "kubelet", "#!/bin/sh\n"+`printf '%s\000' `+mark+` "$@"`)
	write(t, bin, "kubeletargs", `#!/bin/sh
case $* in
"render node.yaml") /bin/cat "${0%/*}/shell" ;;
"render --to nul node.yaml") /bin/cat "${0%/*}/nul" ;;
*) exit 2 ;;
esac
exit `+status)
	return "PATH=" + bin
}

// recipe returns the page's one block of code in a language that starts kubelet.
func recipe(t *testing.T, language string) string {
	t.Helper()
	page := must(os.ReadFile("../../../docs/shells.md"))
	var found []string
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(block[1], "kubelet ") {
			found = append(found, block[1])
		}
	}
	if len(found) != 1 {
		t.Fatalf("the page has %d recipes for %s, want 1", len(found), language)
	}
	return found[0]
}

var recipeFlags = []string{
	"--allowed-unsafe-sysctls=kernel.shm*,net.*", "--eviction-hard=memory.available<5%", "--root-dir=/var/lib/my  kubelet",
	"", "it's", `"$HOME" \n`, "é", "*", "two\nlines\n",
}

func (sh shell) checkRecipe(t *testing.T, script string) {
	t.Helper()
	for _, argv := range [][]string{recipeFlags, nil} {
		stdout, stderr, err := sh.run(t, script, standIns(t, argv, "0"))
		if err != nil {
			t.Errorf("%v: %s", err, stderr)
		}
		compare(t, []sample{{script, argv}}, stdout)

		if stdout, _, err := sh.run(t, script, standIns(t, argv, "1")); err == nil || stdout != "" {
			t.Errorf("after render failed, kubelet printed %q and the script returned %v", stdout, err)
		}
	}
}

func TestEvalRecipe(t *testing.T) {
	script := recipe(t, "sh")
	eachShell(t, func(t *testing.T, sh shell) { sh.checkRecipe(t, script) })

	if stdout, _, err := yash.run(t, script, standIns(t, recipeFlags, "0"), "LC_ALL=C"); err == nil || stdout != "" {
		t.Errorf("yash in the C locale gave kubelet %q, and returned %v", stdout, err)
	}
}

func TestNULRecipe(t *testing.T) { bash.checkRecipe(t, recipe(t, "bash")) }

func TestBareVariableKeepsQuotes(t *testing.T) {
	const script = "flags=$(kubeletargs render node.yaml)\nkubelet $flags"
	path := standIns(t, []string{"--allowed-unsafe-sysctls=net.*"}, "0")
	eachShell(t, func(t *testing.T, sh shell) {
		stdout, _, _ := sh.run(t, script, path)
		compare(t, []sample{{script, []string{"'--allowed-unsafe-sysctls=net.*'"}}}, stdout)
	})
}
