package scan_test

import (
	"errors"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/scan"
)

func TestWhatAUnitLeavesToTheMachineIsUnknown(t *testing.T) {
	const file = "EnvironmentFile=/etc/default/kubelet\n"
	for unit, want := range map[string]error{
		"ExecStart=/usr/bin/kubelet --hostname-override=%H":                                      nil,
		"ExecStart=/usr/bin/kubelet --hostname-override=%H --v=x":                                kubeletargs.InvalidValue,
		"Environment=KUBELET_A=--hostname-override=%H\nExecStart=/usr/bin/kubelet $KUBELET_A $B": nil,
		file + "Environment=MAX=\nExecStart=/usr/bin/kubelet --max-pods=${MAX}":                  nil,
		file + "Environment=MAX= V=x\nExecStart=/usr/bin/kubelet --max-pods=${MAX} --v=${V}":     kubeletargs.InvalidValue,
		"Environment=MAX=\nExecStart=/usr/bin/kubelet --max-pods=${MAX}":                         kubeletargs.InvalidValue,
	} {
		for _, format := range []formats.Format{"", formats.ExecStart} {
			err := scan.CheckText("kubelet.service", []byte("[Service]\n"+unit), scan.Options{Format: format}).Err()
			if !errors.Is(err, want) {
				t.Errorf("%s\nas %q: got %v, want %v", unit, format, err, want)
			}
		}
	}
}
