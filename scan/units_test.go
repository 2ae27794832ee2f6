package scan_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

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

func TestASpecifierAloneIsUnknownOnlyIfItNamesTheMachineOrTheUnit(t *testing.T) {
	for _, letter := range "aAbBCdEfgGhHiIjJlLmMnNopPqsStTuUvVwWyY" {
		flag := "--provider-id=%" + string(letter)
		for _, unit := range []string{"ExecStart=kubelet " + flag, "Environment=KUBELET_ARGS=" + flag + "\nExecStart=kubelet $KUBELET_ARGS"} {
			for _, format := range []formats.Format{"", formats.ExecStart} {
				problems := checkUnit(unit, format)
				isNamed := len(problems) == 1 && problems[0].Code == kubeletargs.Unresolved
				fails := isNamed && format == formats.ExecStart // a scan only warns
				if isNamed == strings.ContainsRune("HlmiInN", letter) || (problems.Err() != nil) != fails {
					t.Errorf("%s\nas %q: got %v", unit, format, problems)
				}
			}
		}
	}
}

func TestNoSpecifierHidesTheRestOfACommand(t *testing.T) {
	const podman = "/usr/bin/podman run "
	for command, isRefused := range map[string]bool{
		"kubelet --root-dir=%S/kubelet --cert-dir=%E/pki":                     false,
		"kubelet --container-runtime-endpoint=unix://%t/a.sock":               false,
		"kubelet --provider-id=a%C3%A9":                                       true,
		"kubelet --provider-id 50%d":                                          true,
		podman + "--cidfile=%t/%n.id quay.io/a/kubelet:v1.34.0":               false,
		podman + "--user=%U quay.io/a/kubelet:v1.34.0":                        false,
		podman + "--name=%p quay.io/a/kubelet:v1.34.0 --hostname-override=%H": false,
		podman + "quay.io/a/kubelet:v1.34.0 --provider-id=a%C3%A9":            true,
		"%h/bin/kubelet --node-labels=arch=%a":                                false,
	} {
		err := checkUnit("ExecStart="+command+" --max-pods=many", "").Err()
		if !errors.Is(err, kubeletargs.InvalidValue) || errors.Is(err, kubeletargs.Unresolved) != isRefused {
			t.Errorf("%s: got %v", command, err)
		}
	}
}

func TestAVariableThatIsLeftOpenHidesNoOther(t *testing.T) {
	for _, c := range []struct {
		assignment, args string
		want             kubeletargs.Code
	}{
		{"PODS=many", "--max-pods=${PODS}", kubeletargs.InvalidValue},
		{"PODS=many", "--max-pods $PODS", kubeletargs.InvalidValue},
		{"PODS=10", "--provider-id=$PODS", kubeletargs.Dropped},
		{`"KUBELET_ARGS=--v=2 --max-pods=10"`, "${KUBELET_ARGS}", kubeletargs.Dropped},
		{"KUBELET_ARGS=--max-pods=many", "${KUBELET_ARGS}", kubeletargs.InvalidValue},
		{"KUBELET_ARGS=--v=2 --max-pods=10", "--read-only-port=0 $KUBELET_ARGS", kubeletargs.Dropped},
		{"NODE_ARGS=--max-pods=many", "$NODE_ARGS", kubeletargs.InvalidValue},
	} {
		for _, open := range []string{"", " --node-ip=${IP}", " $MORE"} {
			unit := "EnvironmentFile=/a\nEnvironment=" + c.assignment + "\nExecStart=kubelet " + c.args + open
			faults := slices.DeleteFunc(checkUnit(unit, ""), func(p kubeletargs.Problem) bool { return p.Code != c.want })
			if len(faults) != 1 || faults[0].Warning {
				t.Errorf("%s\ngot %v, want one %s", unit, checkUnit(unit, ""), c.want)
			}
		}
	}
}

func TestAnImagesVariableTellsWhoseCommandItIs(t *testing.T) {
	const unit = "Environment=KUBELET_IMAGE=example.com/node\nExecStart=docker run ${KUBELET_IMAGE} --max-pods=many --node-ip=${IP}"
	if err := checkUnit(unit, "").Err(); !errors.Is(err, kubeletargs.InvalidValue) {
		t.Errorf("got %v", err)
	}
}

func TestAValueThatATemplateDecidesIsNoError(t *testing.T) {
	const branches = "{% if a %}\nEnvironment=KUBELET_ARGS=--v=1\n{% else %}\nEnvironment=\"KUBELET_ARGS={{ b }}\"\n{% endif %}\n"
	for _, unit := range []string{
		branches + "ExecStart=kubelet --max-pods=1 $KUBELET_ARGS\n",
		branches + "ExecStart=kubelet --max-pods=1 $KUBELET_ARGS $MORE\n",
		"Environment=IP=${IP}\nExecStart=kubelet --node-ip=${IP} $MORE\n",
		"ExecStart=kubelet --node-ip=192.0.2.{HOST_NUMBER}\n",
	} {
		folder := fstest.MapFS{"kubelet.service.j2": {Data: []byte("[Service]\n" + unit)}}
		if err := scan.Check(folder, ".", scan.Options{}).Err(); err != nil {
			t.Errorf("%sgot %v", unit, err)
		}
	}
}

func TestWhatOnlyATemplatesToolCouldFillInGetsAWarning(t *testing.T) {
	for args, want := range map[string]kubeletargs.Code{
		"--node-ip=${IP} --max-pods=$PODS": kubeletargs.Dropped,
		"${KUBELET_ARGS}":                  kubeletargs.Unresolved,
	} {
		problems := checkUnit("EnvironmentFile=/a\nExecStart=kubelet "+args, "")
		if len(problems) != 1 || !problems[0].Warning || problems[0].Code != want {
			t.Errorf("%s: got %v", args, problems)
		}
	}
}

func TestEachBranchOfATemplateMayEndACommand(t *testing.T) {
	const start = "[Service]\nExecStart=kubelet --v=2 \\\n"
	for flags, want := range map[string]error{
		"{% if a %}\n --max-pods=10\n{% else %}\n --max-pods=20\n{% endif %}\n": nil,
		"{% if a %}\n --max-pods=10\n{% endif %}\n --read-only-port=0\n":        kubeletargs.Dropped,
		" --max-pods=10\n{% if a %}\n --read-only-port=0\n{% endif %}\n":        kubeletargs.Dropped,
		"{% if a %}\n --max-pods=10\n --read-only-port=0\n{% endif %}\n":        kubeletargs.Dropped,
	} {
		if err := scan.CheckText("kubelet.service.j2", []byte(start+flags), scan.Options{}).Err(); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", flags, err, want)
		}
	}
}

func TestAFoldersButaneAndIgnitionFilesAreRead(t *testing.T) {
	const units = `{"systemd": {"units": [{"name": "kubelet.service", "contents": "[Service]\nExecStart=kubelet --max-pods=many\n"}]}}`
	for _, name := range []string{"node.bu", "node.ign"} {
		folder := fstest.MapFS{name: {Data: []byte(units)}}
		if err := scan.Check(folder, ".", scan.Options{}).Err(); !errors.Is(err, kubeletargs.InvalidValue) {
			t.Errorf("%s: got %v", name, err)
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
