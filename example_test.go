package kubeletargs_test

import (
	"encoding/json"
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

func Example() {
	set, err := flags.FromMap(map[string]any{
		"max-pods":               60,
		"node-labels":            map[string]string{"tier": "web", "example.com/gpu": "a100"},
		"allowed-unsafe-sysctls": []string{"net.core.*"},
	})
	if err != nil {
		log.Fatal(err)
	}
	line, err := formats.Shell.Encode(set, flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(line)
	// Output: '--allowed-unsafe-sysctls=net.core.*' --max-pods=60 --node-labels=example.com/gpu=a100,tier=web
}

// Joined into a command line, the space would split the flag, and kubelet would crash-loop.
func Example_spaceInALabelValue() {
	_, err := labels.FromMap(map[string]string{"foo": " bar"})
	fmt.Println(err)
	// Output: label "foo": value " bar" starts with a space; did you mean "bar"?
}

// No quoting survives a script's bare $flags. Quote for a named destination, and
// have the script use eval or read the NUL-separated form.
func Example_quotesThatReachedKubelet() {
	set := flags.Set{}.WithSysctls(sysctls.MustParseList("kernel.shm*,net.*"))
	for _, format := range []formats.Format{formats.Shell, formats.NUL} {
		text, err := format.Encode(set, flags.Target{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%q\n", text)
	}
	_, err := flags.Parse([]string{`--allowed-unsafe-sysctls='kernel.shm*,net.*'`})
	fmt.Println(err)
	// Output:
	// "'--allowed-unsafe-sysctls=kernel.shm*,net.*'"
	// "--allowed-unsafe-sysctls=kernel.shm*,net.*\x00"
	// --allowed-unsafe-sysctls: list "'kernel.shm*,net.*'": literal quote at byte 0, which no shell removed; did you mean "kernel.shm*,net.*"?
}

// In a YAML list of arguments, no shell removes the quotes.
func Example_quotesInAYAMLList() {
	_, err := selector.Parse(`"dedicated=x"`)
	fmt.Println(err)
	// Output: selector "\"dedicated=x\"": literal quote at byte 0, which no shell removed; did you mean "dedicated=x"?
}

// A boolean in one object does not stop the others from being decoded.
func Example_oneBadObjectStallsAll() {
	var pools []struct {
		Name    string
		Kubelet flags.Spec
	}
	err := json.Unmarshal([]byte(`[
		{"name": "bad", "kubelet": {"labels": {"spot": true}}},
		{"name": "good", "kubelet": {"flags": {"max-pods": 60}}}]`), &pools)
	if err != nil {
		log.Fatal(err)
	}
	for _, pool := range pools {
		set, err := pool.Kubelet.Build()
		fmt.Println(pool.Name, set.Names(), kubeletargs.ProblemsOf(err).ErrorList(field.NewPath("kubelet")))
	}
	// Output:
	// bad [node-labels] [kubelet.labels[spot]: Invalid value: the value of "spot" is not a string; quote it, since YAML turns 1.10 into 1.1 and yes into true on its way to JSON]
	// good [max-pods] []
}

// "No taints" must not become "unset", for which kubeadm applies its default taint.
func Example_emptyTaintsBecameUnset() {
	type pool struct {
		Taints taints.List `json:"taints,omitzero"`
	}
	for _, p := range []pool{{}, {taints.MustParseList("")}} {
		data, err := json.Marshal(p)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(string(data))
	}
	// Output:
	// {}
	// {"taints":[]}
}
