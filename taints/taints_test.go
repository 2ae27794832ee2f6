package taints_test

import (
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/taints"
)

func TestParseList(t *testing.T) {
	tc.RunValues(t, "taints", taints.ParseList,
		tc.Gives("by key, not by the joined text", "a.b:NoSchedule,a=z:NoSchedule,a=y:NoExecute", "a=y:NoExecute,a=z:NoSchedule,a.b=:NoSchedule"),
		tc.Refused("kubelet refuses even an exact repeat", "a:NoSchedule,a=:NoSchedule", "twice"),
		tc.Refused("two colons", "a:b:NoSchedule", `":"`),
		tc.Refused("a space before the effect", "a=b: NoSchedule", "space", `did you mean "a=b:NoSchedule"?`),
	)
}

func TestConversionsKeepThreeStates(t *testing.T) {
	for name, list := range map[string]taints.List{
		"unset": {}, "empty": taints.MustParseList(""), "filled": taints.MustParseList("a=b:NoExecute,c:PreferNoSchedule"),
	} {
		keyed, _ := list.Map()
		fromSlice, _ := taints.FromAPI(list.API())
		fromPointer, _ := taints.FromAPIPointer(list.APIPointer())
		fromMap, _ := taints.FromMap(keyed)
		if diff := cmp.Diff([]taints.List{list, list, list}, []taints.List{fromSlice, fromPointer, fromMap}); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if list, _ := taints.FromAPIPointer(new([]corev1.Taint)); list.IsZero() {
		t.Error("a pointer to a nil slice is unset, want empty")
	}
}

func TestWhatAConversionWouldLoseIsRefused(t *testing.T) {
	_, err := taints.FromAPI([]corev1.Taint{{Key: "a", Effect: "NoExecute", TimeAdded: &metav1.Time{}}, {Key: "b", Effect: "NO_SCHEDULE"}})
	tc.Mentions(t, err, "timeAdded", `did you mean "NoSchedule"?`)
	_, err = taints.MustParseList("a:NoSchedule,a:NoExecute").Map()
	tc.Mentions(t, err, `"a" has more than one effect`)
	_, err = taints.Of(taints.Taint{Key: "a"}, taints.Taint{Key: "b", Effect: 9})
	tc.Mentions(t, err, `taint "a": effect`, `taint "b": effect`)
}

func TestEffectSpellings(t *testing.T) {
	for e, want := range map[taints.Effect][]string{
		taints.NoSchedule:       {"NoSchedule", "NO_SCHEDULE", "no-schedule"},
		taints.PreferNoSchedule: {"PreferNoSchedule", "PREFER_NO_SCHEDULE", "prefer-no-schedule"},
		taints.NoExecute:        {"NoExecute", "NO_EXECUTE", "no-execute"},
	} {
		for i, got := range []string{e.String(), e.UpperSnake(), e.Kebab()} {
			if back, err := taints.ParseEffect(got); got != want[i] || back != e || err != nil {
				t.Errorf("%q, want %q, parses as %v, %v", got, want[i], back, err)
			}
		}
	}
	for _, s := range []string{"", "NoSchedule-", "Never"} {
		_, err := taints.ParseEffect(s)
		tc.Mentions(t, err, "is not NoSchedule")
	}
}

func FuzzParseList(f *testing.F) { tc.FuzzValues(f, "taints", taints.ParseList) }

func ExampleParseList() {
	list, err := taints.ParseList("gpu:NoSchedule,dedicated=web:NoExecute")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list)
	fmt.Println(slices.Collect(list.All()))
	// Output:
	// dedicated=web:NoExecute,gpu=:NoSchedule
	// [{dedicated web NoExecute} {gpu  NoSchedule}]
}

func ExampleFromMap() {
	list, err := taints.FromMap(map[string]string{"a": "b:NoSchedule", "c": ":NoExecute", "d": "NoExecute"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list)
	// Output: a=b:NoSchedule,c=:NoExecute,d=:NoExecute
}

func ExampleList_Merge() {
	defaults := taints.MustParseList("team=a:NoSchedule,team=a:NoExecute,new:NoSchedule")
	pool, err := taints.Of(taints.Taint{Key: "team", Value: "b", Effect: taints.NoSchedule})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(defaults.Merge(pool).Without("team", taints.NoExecute))
	// Output: new=:NoSchedule,team=b:NoSchedule
}

func ExampleFromSlice() {
	list, err := taints.FromSlice([]string{"gpu:NoSchedule", "dedicated=web:NoExecute"})
	if err != nil {
		log.Fatal(err)
	}
	for _, taint := range list.API() {
		fmt.Println(taint.Key, taint.Effect)
	}
	// Output:
	// dedicated NoExecute
	// gpu NoSchedule
}

func ExampleFromMultiMap() {
	list, err := taints.FromMultiMap(map[string][]string{"team": {"a:NoSchedule", ":NoExecute"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list)
	// Output: team=:NoExecute,team=a:NoSchedule
}

func ExampleList_MultiMap() {
	fmt.Println(taints.MustParseList("team=a:NoSchedule,team=a:NoExecute,gpu:NoSchedule").MultiMap())
	// Output: map[gpu:[:NoSchedule] team:[a:NoExecute a:NoSchedule]]
}
