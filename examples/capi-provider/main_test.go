package main

import (
	"os"
	"strings"
	"testing"
)

func TestOneBadObjectFailsAlone(t *testing.T) {
	list, err := os.ReadFile("configs.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile("testdata/output.txt")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := admitAll(&out, list); err == nil || err.Error() != "refused 1 of 3 objects" {
		t.Errorf("got the error %v", err)
	}
	if out.String() != string(want) {
		t.Errorf("got:\n%s\nwant:\n%s", out.String(), want)
	}
}
