package sysctls_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/sysctls"
)

func TestParseList(t *testing.T) {
	tc.RunValues(t, "sysctls", sysctls.ParseList,
		tc.Gives("CSV quotes around one item", `"net.*",kernel.sem`, "kernel.sem,net.*"),
		tc.Gives("two spellings of one name", "net/core/x,net.core.x", "net.core.x"),
		tc.Gives("a star after an underscore", "net.ipv4.tcp_*", "net.ipv4.tcp_*"),
		tc.Refused("upper case", "NET.*", `did you mean "net.*"?`),
		tc.Refused("a word that ends badly", "net.a_.b", `"_"`),
		tc.Refused("an empty word", "net..x", `"."`),
		tc.Refused("an extra comma", "net.*,", `did you mean "net.*"?`),
		tc.Refused("too long", strings.Repeat("a", 254), "253"),
	)
}

func TestAllows(t *testing.T) {
	list := sysctls.MustParseList("kernel.shm*,net.ipv4.conf.eth0/10.forwarding")
	for name, want := range map[string]bool{
		"kernel.shmmax": true, "kernel/shmmax": true, "net/ipv4/conf/eth0.10/forwarding": true,
		"kernel.sem": false, "net.ipv4.conf.eth0/10.forwarding2": false, "kernel.shm*": false, "kernel.shm x": false, "": false,
	} {
		if list.Allows(name) != want {
			t.Errorf("%q: want %t", name, want)
		}
	}
}

func TestFromSliceIsLiteral(t *testing.T) {
	_, err := sysctls.FromSlice([]string{`"net.*"`, "net.a,net.b", ""})
	tc.Mentions(t, err, "quote", `","`, "[2]: the sysctl is empty")
}

func FuzzParseList(f *testing.F) { tc.FuzzValues(f, "sysctls", sysctls.ParseList) }

func ExampleParseList() {
	list, err := sysctls.ParseList("net/core/*,kernel.sem")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list, list.Allows("net.core.somaxconn"), list.Allows("vm.swappiness"))
	// Output: kernel.sem,net.core.* true false
}

func ExampleFromSlice() {
	list, err := sysctls.FromSlice([]string{"net.*", "kernel.sem"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list.Merge(sysctls.MustParseList("net.*,kernel.msg*")).Slice())
	// Output: [kernel.msg* kernel.sem net.*]
}

func ExampleList_Without() {
	list := sysctls.MustParseList("kernel.sem,net.*").Without("kernel/sem")
	fmt.Println(list)
	fmt.Println(list.Lookup("net/*"))
	// Output:
	// net.*
	// net.* true
}
