package scan_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/scan"
)

// inSecret returns a Secret that holds a text, gzipped, under some keys.
func inSecret(t *testing.T, text string, keys int) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	object := "apiVersion: v1\nkind: Secret\ndata:\n"
	for i := range keys {
		object += "  " + strings.Repeat("a", i+1) + ": " + inBase64(packed.String()) + "\n"
	}
	return object
}

func TestAFilePastItsBudgetIsRefusedCheaply(t *testing.T) {
	nested := worker + "# " + strings.Repeat("a", 500_000)
	for range 4 {
		nested = inSecret(t, nested, 6)
	}
	deep := worker
	for range 9 {
		deep = inSecret(t, deep, 1)
	}
	for name, text := range map[string]string{
		"gzip within gzip": nested,
		"many layers":      deep,
		"one large text":   inSecret(t, strings.Repeat("a", 100<<20), 1),
		"open arithmetic":  inSecret(t, "#!/bin/sh\nkubelet $"+strings.Repeat("(", 100_000), 1),
		"nested defaults":  "#!/bin/sh\nkubelet " + strings.Repeat("${B:-", 20_000) + strings.Repeat("}", 20_000),
	} {
		var err error
		cost := testcases.Allocated(func() { err = scan.CheckText("a", []byte(text), scan.Options{}).Err() })
		if !errors.Is(err, kubeletargs.Limit) || cost > 100<<20 {
			t.Errorf("%s: %d bytes cost %d, and gave %v", name, len(text), cost, err)
		}
	}
}
