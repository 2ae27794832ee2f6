package scan_test

import (
	"errors"
	"slices"
	"strings"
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

func checkUnit(unit string, format formats.Format) kubeletargs.Problems {
	return scan.CheckText("kubelet.service", []byte("[Service]\n"+unit), scan.Options{Format: format}).Problems()
}

func TestOnlyASpecifierThatNamesTheMachineOrTheUnitIsUnknown(t *testing.T) {
	for _, letter := range "aAbBCdEfgGhHiIjJlLmMnNopPqsStTuUvVwWyY" {
		flag := "--provider-id=%" + string(letter)
		for _, unit := range []string{"ExecStart=kubelet " + flag, "Environment=KUBELET_ARGS=" + flag + "\nExecStart=kubelet $KUBELET_ARGS"} {
			for _, format := range []formats.Format{"", formats.ExecStart} {
				err := checkUnit(unit, format).Err()
				if errors.Is(err, kubeletargs.Unresolved) == strings.ContainsRune("HlmiInN", letter) {
					t.Errorf("%s\nas %q: got %v", unit, format, err)
				}
			}
		}
	}
}

func TestAValueThatNothingAssignsIsNamed(t *testing.T) {
	for unit, isNamed := range map[string]bool{
		"Environment=MAX_PODS=10\nExecStart=kubelet --max-pods=${MAXPODS}": true,
		"ExecStart=kubelet --max-pods $MAXPODS":                            true,
		"EnvironmentFile=-/a\nExecStart=kubelet --max-pods=${MAXPODS}":     false,
		"PassEnvironment=MAXPODS\nExecStart=kubelet --max-pods=${MAXPODS}": false,
		"ExecStart=kubelet --v=2 $MAXPODS":                                 false,
	} {
		problems := checkUnit(unit, formats.ExecStart)
		names := func(p kubeletargs.Problem) bool { return strings.Contains(p.Cause, "MAXPODS") }
		if problems.Err() != nil || slices.ContainsFunc(problems, names) != isNamed {
			t.Errorf("%s: got %v", unit, problems)
		}
	}
}

func TestABlankVariableInBracesIsAnErrorUnlessAFileIsNeeded(t *testing.T) {
	const optional, needed = "EnvironmentFile=-/a\n", "EnvironmentFile=/a\n"
	for _, c := range []struct {
		files, args    string
		isNoted, fails bool
	}{
		{optional, "--v=2 ${ARGS}", true, true},
		{optional, "--node-ip=${IP} ${ARGS}", true, true},
		{needed, "--v=2 ${ARGS}", true, false},
		{optional + needed, "--node-ip=${IP} ${ARGS}", true, false},
		{optional, "--v=2 $ARGS", false, false},
		{optional, "--node-ip ${ARGS} --max-pods=${ARGS}", false, false},
	} {
		for _, format := range []formats.Format{"", formats.ExecStart} {
			problems := checkUnit(c.files+"Environment=ARGS=\nExecStart=/usr/bin/kubelet "+c.args, format)
			isNoted := slices.ContainsFunc(problems, func(p kubeletargs.Problem) bool { return p.Fix == "$ARGS" })
			if isNoted != c.isNoted || (problems.Err() != nil) != c.fails {
				t.Errorf("%s%s\nas %q: got %v", c.files, c.args, format, problems)
			}
		}
	}
}
