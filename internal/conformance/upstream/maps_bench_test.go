package upstream

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	apilabels "k8s.io/apimachinery/pkg/labels"

	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
)

// onMaps times both sides on 256 different maps of each size, which prepare turns into their input.
func onMaps[In any](b *testing.B, prepare func(map[string]string) In, ours, theirs func(In) bool) {
	for _, size := range []int{20, 200} {
		m := maker{rand.New(rand.NewPCG(4, uint64(size)))}
		inputs := make([]In, 256)
		for i := range inputs {
			node := map[string]string{"kubernetes.io/os": "linux", "example.com/tier": m.pick("web", "db")}
			for len(node) < size {
				node[m.key(len(node))] = m.value()
			}
			inputs[i] = prepare(node)
		}
		for _, side := range []struct {
			name string
			work func(In) bool
		}{{name: "ours", work: ours}, {name: "upstream", work: theirs}} {
			b.Run(fmt.Sprint(size, "/", side.name), func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					if !side.work(inputs[i%len(inputs)]) {
						b.Fatal("the input is refused")
					}
				}
			})
		}
	}
}

func asMap(m map[string]string) map[string]string { return m }

func BenchmarkMatchesMap(b *testing.B) {
	const text = "kubernetes.io/os=linux,example.com/tier in (db,web),!example.com/spot"
	theirs, err := apilabels.Parse(text)
	if err != nil {
		b.Fatal(err)
	}
	onMaps(b, asMap, selector.MustParse(text).MatchesMap, func(m map[string]string) bool { return theirs.Matches(apilabels.Set(m)) })
}

func BenchmarkLabelsFromMap(b *testing.B) {
	ours := func(m map[string]string) bool {
		list, err := labels.FromMap(m)
		return err == nil && list.String() != ""
	}
	theirs := func(m map[string]string) bool {
		return len(metavalidation.ValidateLabels(m, nil)) == 0 && apilabels.Set(m).String() != ""
	}
	onMaps(b, asMap, ours, theirs)
}

func BenchmarkLabelsFromJSON(b *testing.B) {
	asJSON := func(m map[string]string) []byte {
		data, _ := json.Marshal(m) // a map of strings always encodes
		return data
	}
	ours := func(data []byte) bool {
		var list labels.List
		return json.Unmarshal(data, &list) == nil
	}
	theirs := func(data []byte) bool {
		var m map[string]string
		return json.Unmarshal(data, &m) == nil && len(metavalidation.ValidateLabels(m, nil)) == 0
	}
	onMaps(b, asJSON, ours, theirs)
}
