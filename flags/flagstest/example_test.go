package flagstest_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
)

func ExampleCheck() {
	written := `KUBELET_EXTRA_ARGS="--cloud-config=/etc/cloud.conf --max-pods=60"`
	fmt.Println(flagstest.Check(formats.EnvFile, written, flags.Target{Version: "1.32"}, "1.35"))
	// Output:
	// kubelet 1.34 to 1.35: line 1: --cloud-config: this flag was removed in kubelet 1.34
}

func ExampleWriter_Test() {
	writer := flagstest.Writer{
		Format: formats.ExecStart,
		Write: func(set flags.Set) (string, error) {
			argv, err := set.Argv(flags.Target{})
			return "ExecStart=/usr/bin/kubelet " + strings.Join(argv, " "), err // wrong: nothing is quoted
		},
	}
	set, err := flags.Parse([]string{"--max-pods=60", "--provider-id=100%%"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(writer.Test(set)) // in a fuzz test, writer.Fuzz(f) makes the sets
	// Output:
	// kubelet gets other flags:
	// ~ --provider-id: 100%% -> 100%
	// given:
	//     --provider-id=100%%
	// written:
	//     ExecStart=/usr/bin/kubelet --provider-id=100%%
}

func ExampleSet() {
	target := flags.Target{Version: "1.34"}
	set := flagstest.Set([]byte("any bytes that a fuzzer makes"), target)
	fmt.Println(set)
	fmt.Println("error:", set.Check(target).Err())
	// Output:
	// --allowed-unsafe-sysctls=net.ipv4.tcp_*
	// --provider-id=
	// --registry-burst=0
	// --root-dir=/var/lib/a'a'a|a
	// error: <nil>
}

func ExampleSeeds() {
	empty := 0
	for _, seed := range flagstest.Seeds() { // in a fuzz test, f.Add(seed)
		if taints := flagstest.Taints(seed); !taints.IsZero() && taints.Len() == 0 {
			empty++
		}
	}
	fmt.Println("some seeds give an empty list:", empty > 0)
	// Output: some seeds give an empty list: true
}

func ExampleLabels() {
	fmt.Println(flagstest.Labels([]byte("any bytes at all")).Map())
	// Output: map[Tier: gpu:web]
}

func ExampleTaints() {
	fmt.Println(flagstest.Taints([]byte("any bytes at all")))
	// Output: example.com/web=gpu:NoExecute,example.com/web=:PreferNoSchedule
}

func ExampleSysctls() {
	fmt.Println(flagstest.Sysctls([]byte("any bytes at all")).Slice())
	// Output: [kernel.shm* net.*]
}

func ExampleSelector() {
	fmt.Println(flagstest.Selector([]byte("bytes of any kind")))
	// Output: R_M=,Tier notin (G-W,Tier)
}
