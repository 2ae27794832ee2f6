package kubelet_test

import (
	"slices"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

func TestEachSettingIsFoundByItsNames(t *testing.T) {
	for s := kubelet.None + 1; s < kubelet.NumSettings; s++ {
		name, path := s.FlagName(), s.FieldPath()
		if name == "" && path == "" {
			t.Errorf("setting %d has neither a flag nor a field", s)
		}
		if name != "" && kubelet.ByFlag(name) != s {
			t.Errorf("--%s does not lead to its setting", name)
		}
		if path != "" && kubelet.ByField(path) != s {
			t.Errorf("%s does not lead to its setting", path)
		}
	}
}

func TestAFlagMovesOnlyToAFieldOfItsOwnRelease(t *testing.T) {
	for s := range kubelet.WithFlags() {
		for release := kubelet.Oldest; release <= kubelet.Newest; release++ {
			flag := s.Flag(release)
			if flag != nil && flag.Field != "" && (s.Field(release) == nil || flag.Field != s.FieldPath()) {
				t.Errorf("--%s moves to %s, which is not its field in 1.%d", s.FlagName(), flag.Field, release)
			}
		}
	}
}

func TestFactsAreEachReleasesOwn(t *testing.T) {
	if before, after := kubelet.FailCgroupv1.Field(34).Default, kubelet.FailCgroupv1.Field(35).Default; before == after {
		t.Errorf("failCgroupV1 is %s by default in both 1.34 and 1.35", before)
	}
	if kubelet.PodLogsDir.Field(29) != nil || kubelet.PodLogsDir.FieldSpan().Since != 30 {
		t.Error("podLogsDir should start in 1.30")
	}
}

func TestWithFieldsKeepsToItsPrefix(t *testing.T) {
	got := slices.Collect(kubelet.WithFields("tracing."))
	if want := []kubelet.Setting{kubelet.TracingEndpoint, kubelet.TracingSamplingRatePerMillion}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
