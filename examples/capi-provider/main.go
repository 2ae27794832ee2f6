// Capi-provider admits each KubeadmConfig of a list on its own, as a Cluster API
// provider's webhook would, and prints those that are fine in canonical form.
//
//	go run -C examples/capi-provider . configs.yaml
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"

	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	"sigs.k8s.io/yaml"
)

const kubeletVersion = "1.34"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: capi-provider LIST")
	}
	data, err := os.ReadFile(os.Args[1])
	if err == nil {
		err = admitAll(os.Stdout, data)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// admitAll decodes object by object, so that a bad one fails alone.
func admitAll(out io.Writer, data []byte) error {
	var list struct{ Items []json.RawMessage }
	if err := yaml.Unmarshal(data, &list); err != nil {
		return err
	}
	refused := 0
	for i, item := range list.Items {
		var config bootstrapv1.KubeadmConfig
		if err := show(out, &config, json.Unmarshal(item, &config)); err != nil {
			fmt.Fprintf(out, "# items[%d] %q is refused: %v\n", i, config.Name, err)
			refused++
		}
	}
	if refused > 0 {
		return fmt.Errorf("refused %d of %d objects", refused, len(list.Items))
	}
	return nil
}

func show(out io.Writer, config *bootstrapv1.KubeadmConfig, decodeErr error) error {
	if decodeErr != nil {
		return decodeErr
	}
	warnings, errs := admit(config, kubeletVersion)
	if len(errs) > 0 {
		return errs.ToAggregate()
	}
	text, err := yaml.Marshal(config)
	fmt.Fprintf(out, "---\n%s", text)
	for _, warning := range warnings {
		fmt.Fprintln(out, "# warning:", warning)
	}
	return err
}
