package main

import (
	"os"
	"testing"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/scan"
)

func TestTemplatesStartEachKubelet(t *testing.T) {
	for _, version := range flags.Releases() {
		options := scan.Options{Target: flags.Target{Version: version}}
		if err := scan.Check(os.DirFS("."), "templates", options).Err(); err != nil {
			t.Errorf("kubelet %s:\n%v", version, err)
		}
	}
}
