package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

func TestEmbed(t *testing.T) {
	set, _ := flags.Parse([]string{"--enforce-node-allocatable=", "--kube-reserved=cpu=1", "--feature-gates=MemoryQoS=true", "--node-labels=a=b"})
	for _, row := range []struct {
		name         string
		how          config.Embedding
		fields, stay string
	}{
		{name: "main file", how: config.InMainFile, fields: "map[enforceNodeAllocatable:[] featureGates:map[MemoryQoS:true] kubeReserved:map[cpu:1]]"},
		{name: "with drop-ins", how: config.InMainFileWithDropIns, fields: "map[featureGates:map[MemoryQoS:true] kubeReserved:map[cpu:1]]", stay: "--enforce-node-allocatable="},
		{name: "drop-in", how: config.InDropIn, fields: "map[featureGates:map[MemoryQoS:true]]", stay: "--enforce-node-allocatable= --kube-reserved=cpu=1"},
	} {
		t.Run(row.name, func(t *testing.T) {
			got, err := config.Embed(set, target, row.how)
			if err != nil || fmt.Sprint(got.Fields) != row.fields || oneLine(got.Flags) != strings.TrimSpace(row.stay+" --node-labels=a=b") {
				t.Errorf("got %v, %v, %v", got.Fields, got.Flags, err)
			}
		})
	}
	resolvConf, _ := flags.Parse([]string{"--resolv-conf=/r"})
	if got, _ := config.Embed(resolvConf, flags.Target{Version: "1.31"}, config.InDropIn); len(got.Fields) > 0 {
		t.Errorf("1.31 ignores %v in a drop-in", got.Fields)
	}
}
