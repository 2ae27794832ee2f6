package realeks

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/scan"
)

// Karpenter's parseUserData asks this very decoder whether user data is a NodeConfig.
func TestWhatKarpenterTakesForANodeConfig(t *testing.T) {
	for _, userData := range []string{
		"#cloud-config\nntp: {}\n",
		"#!/bin/bash\necho 'note: done'\n",
		"#!/bin/bash\necho done\n",
		"#!/bin/bash\nset -e\necho 'note: done'\n",
		"#!/bin/bash\necho 'note: done'\nsync\n",
		"#!/bin/bash\ncat <<EOF >/etc/a.yaml\nkey: value\nEOF\n",
		"#!/bin/bash\necho 'a: b'\necho 'a: c'\n",
		"#!/bin/bash\n{ echo a; echo b; } >/etc/a\n",
		"#!/bin/bash\n{\necho a\n}\nsync\n",
		"#!/bin/bash\n[ -e /etc/a ] || touch /etc/a\n",
		"#!/bin/bash\n: >/etc/a\n",
	} {
		spec := object{"amiFamily": "AL2023", "userData": userData}
		class := asJSON(object{"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "spec": spec})
		ours := scan.CheckText("class.json", []byte(class), scan.Options{}).Problems().Err()
		if theirs := yaml.Unmarshal([]byte(userData), new(object)); (theirs == nil) != (ours != nil) {
			t.Errorf("%s\nthe decoder: %v\nwe: %v", userData, theirs, ours)
		}
	}
}
