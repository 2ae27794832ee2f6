package main

import (
	"io"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
)

func TestSamplePool(t *testing.T) {
	var out strings.Builder
	if err := install(&out, "pool.yaml", samplePool, flags.Target{Version: "1.34"}); err != nil {
		t.Fatal(err)
	}
	testcases.Golden(t, "testdata/output.txt", out.String())
}

func TestBadPoolIsRefusedWithItsLines(t *testing.T) {
	err := install(io.Discard, "bad.yaml", []byte("labels: {foo: ' bar'}\nflags:\n  --kubeconfig: /tmp/x\n"), flags.Target{})
	testcases.Mentions(t, err, `bad.yaml:1`, `did you mean "bar"?`, "bad.yaml:3", "--kubeconfig: the flag may not be set here")
}
