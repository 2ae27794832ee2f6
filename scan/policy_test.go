package scan_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/scan"
)

func TestExclusionsAndWaiversByPath(t *testing.T) {
	fsys := folder(map[string]string{"old/a.yaml": planted, "new/a.yaml": planted, "test/a.yaml": planted, "a/vendor/a.yaml": planted})
	options := scan.Options{Exclude: []string{"test"}, Waive: []scan.Waiver{
		{Code: kubeletargs.UnknownFlag.For("planted"), Path: "old/*.yaml"},
		{Code: kubeletargs.Conflict, Path: "new"},
	}}
	result := scan.Check(fsys, ".", options)
	if diff := cmp.Diff([]string{":0 #?unused", "new/a.yaml:9 #!unknown-flag"}, marks(result.Problems())); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"a/vendor", "test"}, result.LeftOut); diff != "" {
		t.Error(diff)
	}
	if problems := scan.Check(fsys, "old", options).Problems(); problems != nil {
		t.Errorf("a part of the folder has %v", problems)
	}
	if err := scan.Check(fsys, ".", scan.Options{Exclude: []string{"["}}).Err(); !errors.Is(err, kubeletargs.InvalidTarget) {
		t.Errorf("a bad pattern gave %v", err)
	}
}
