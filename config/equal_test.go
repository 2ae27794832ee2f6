package config_test

import (
	"hash/fnv"
	"testing"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

func TestEqualAndHashSeeTheValuesOfConfigFiles(t *testing.T) {
	const head = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	const fields = "maxPods: 50\nclusterDNS: [10.0.0.1, 10.0.0.2]\n"
	read := func(parse func(string, []byte) (flags.Set, error), name, text string) flags.Set {
		set, err := parse(name, []byte(head+text))
		if err != nil {
			t.Fatal(err)
		}
		return set
	}
	base := read(config.Parse, "a", fields)
	for name, test := range map[string]struct {
		other     flags.Set
		wantEqual bool
	}{
		"another name and layout": {
			other:     read(config.Parse, "b", "clusterDNS:\n- '10.0.0.1'\n- 10.0.0.2\nmaxPods: 50 # enough\n"),
			wantEqual: true,
		},
		"another value":         {other: read(config.Parse, "a", "maxPods: 51\nclusterDNS: [10.0.0.1, 10.0.0.2]\n")},
		"another list order":    {other: read(config.Parse, "a", "maxPods: 50\nclusterDNS: [10.0.0.2, 10.0.0.1]\n")},
		"a number in quotes":    {other: read(config.Parse, "a", "maxPods: '50'\nclusterDNS: [10.0.0.1, 10.0.0.2]\n")},
		"the same as a drop-in": {other: read(config.ParseDropIn, "a", fields)},
		"one more drop-in":      {other: flags.Merge(base, read(config.ParseDropIn, "d", "maxPods: 9\n"))},
		"no file":               {},
	} {
		t.Run(name, func(t *testing.T) {
			baseHash, _ := base.Hash()
			otherHash, _ := test.other.Hash()
			if base.Equal(test.other) != test.wantEqual || (baseHash == otherHash) != test.wantEqual {
				t.Errorf("Equal is %t and the hashes are %x and %x", base.Equal(test.other), baseHash, otherHash)
			}
		})
	}
}

func TestTheHashOfAConfigFileNeverChanges(t *testing.T) {
	set, _ := config.Parse("", []byte("maxPods: 5\nclusterDNS: [a]\nport: null\n"))
	want := fnv.New64a()
	want.Write([]byte(`{"clusterDNS"["a"]"maxPods"="5""port"~}`))
	if got, err := set.Hash(); err != nil || got != want.Sum64() {
		t.Errorf("got %x, %v", got, err)
	}
}
