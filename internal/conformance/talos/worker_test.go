package talos

import (
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/scan"
)

// asNode registers a Node with its taints, and then tries each patch with that Node's own identity. It prints a word for each.
const asNode = `kubectl create -f node.json >&2
for patch; do
  if kubectl --as system:node:a --as-group system:nodes patch node a --type merge --dry-run=server -p "$patch" >&2
  then echo allowed; else echo refused; fi
done`

const (
	// The API server gives every new Node the second.
	oldTaints = `{"key": "old", "effect": "NoSchedule"}, {"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}`
	node      = `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}, "spec": {"taints": [` + oldTaints + `]}}`
	worker    = `version: v1alpha1
cluster: {clusterName: a}
machine:
  type: worker
  kubelet:
    extraArgs: {register-with-taints: "old:NoSchedule"}
`
)

func TestWhatAWorkerMayApply(t *testing.T) {
	entries := []string{"nodeTaints: {old: NoSchedule}", "nodeTaints: {old: NoSchedule, new: NoExecute}"}
	command := []string{
		"sh", "-ec", asNode, "sh",
		`{"spec": {"taints": [` + oldTaints + `]}}`,
		`{"spec": {"taints": [` + oldTaints + `, {"key": "new", "effect": "NoExecute"}]}}`,
	}
	for _, key := range []string{
		"a", "example.com/a", "kubernetes.io/a", "k8s.io/a", "a.k8s.io/a", "notk8s.io/a", "kubernetes.io/arch",
		"node-role.kubernetes.io/worker", "node-restriction.kubernetes.io/a", "node.kubernetes.io/a",
		"feature.node.kubernetes.io/a", "kubelet.kubernetes.io/a", "topology.kubernetes.io/zone",
		"topology.kubernetes.io/rack", "failure-domain.beta.kubernetes.io/zone", "node.cluster.x-k8s.io/a",
	} {
		entries = append(entries, "nodeLabels: {"+key+": b}")
		command = append(command, `{"metadata": {"labels": {"`+key+`": "b"}}}`)
	}
	result, err := realkubelet.Client(realkubelet.Files{"node.json": node}, command...)
	answers := strings.Fields(result.Output)
	if err != nil || len(answers) != len(entries) {
		t.Fatal(err, result.Output, result.Log)
	}
	for i, entry := range entries {
		options := scan.Options{Target: flags.Target{Version: "1.34"}}
		err := scan.CheckText("worker.yaml", []byte(worker+"  "+entry+"\n"), options).Err()
		if (err == nil) != (answers[i] == "allowed") {
			t.Errorf("%s is %s; we say: %v", entry, answers[i], err)
		}
	}
}
