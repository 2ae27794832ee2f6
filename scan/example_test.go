package scan_test

import (
	"fmt"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/scan"
)

func ExampleCheck() {
	repository := fstest.MapFS{ // in a test, os.DirFS("templates")
		"k3s/config.yaml": {Data: []byte("kubelet-arg: [max-pods=60]\n")},
		"talos.yaml":      {Data: []byte("machine:\n  kubelet:\n    extraArgs: {max-pods: many}\n")},
		"service.yaml":    {Data: []byte("apiVersion: v1\nkind: Service\n")},
	}
	result := scan.Check(repository, ".", scan.Options{Target: flags.Target{Version: "1.34"}})
	for _, place := range result.Places {
		fmt.Println(place.File, place.Name)
	}
	fmt.Println(result.Err())
	// Output:
	// k3s/config.yaml k3s or RKE2 config
	// talos.yaml Talos machine config
	// talos.yaml:3: machine.kubelet.extraArgs[max-pods]: --max-pods: value "many" is not a whole number
}

func ExampleCheckText() {
	script := "#!/bin/bash\n/etc/eks/bootstrap.sh \"$CLUSTER\" --kubelet-extra-args \"--node-ip=$IP --max-pods=many\"\n"
	fmt.Println(scan.CheckText("user-data", []byte(script), scan.Options{}).Err())
	// Output: user-data:2: --max-pods: value "many" is not a whole number
}
