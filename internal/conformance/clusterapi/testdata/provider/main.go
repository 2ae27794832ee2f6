package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// main sends each PoolSpec among its arguments through an API server, as a controller
// would, and prints what comes back.
func main() {
	kubectl(nil, "create", "-f", "crd.yaml")
	kubectl(nil, "wait", "--for=condition=Established", "-f", "crd.yaml")
	var previous PoolSpec
	for i, text := range os.Args[1:] {
		sent := &Pool{
			TypeMeta:   metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "Pool"},
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("pool-", i)},
		}
		check(json.Unmarshal([]byte(text), &sent.Spec))
		object, err := json.Marshal(sent.DeepCopyObject())
		check(err)
		kubectl(object, "create", "--validate=strict", "-f", "-")

		var got Pool
		check(json.Unmarshal(kubectl(nil, "get", "pool", sent.Name, "-o", "json"), &got))
		if !equality.Semantic.DeepEqual(got.Spec, sent.Spec) || i > 0 && equality.Semantic.DeepEqual(got.Spec, previous) {
			log.Fatalf("%s does not equal what went in, or equals another spec", text)
		}
		check(json.NewEncoder(os.Stdout).Encode(got.Spec.DeepCopy()))
		previous = got.Spec
	}
}

func kubectl(input []byte, args ...string) []byte {
	cmd := exec.Command("kubectl", args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	out, err := cmd.Output()
	check(err)
	return out
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
