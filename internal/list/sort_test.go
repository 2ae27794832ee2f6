package list

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// checkSort compares Sort with a plain stable sort, on keys that are joined by a byte
// that sorts above some of their own.
func checkSort(t *testing.T, keys []string) {
	t.Helper()
	text := strings.Join(keys, "=")
	var got []Span
	start := 0
	for i, key := range keys {
		got = append(got, Span{Start: int32(start), End: int32(start + len(key)), Data: int32(i)})
		start += len(key) + len("=")
	}
	want := slices.Clone(got)
	slices.SortStableFunc(want, func(a, b Span) int { return strings.Compare(a.In(text), b.In(text)) })

	hasRepeats := Sort(text, got)
	if !slices.Equal(got, want) {
		t.Errorf("%d keys are out of order: %.200q", len(keys), keys)
	}
	if repeats := len(keys) - len(slices.Compact(slices.Sorted(slices.Values(keys)))); hasRepeats != (repeats > 0) {
		t.Errorf("there are %d repeats, and Sort returns %t: %.200q", repeats, hasRepeats, keys)
	}
}

func FuzzSortAgreesWithAPlainSort(f *testing.F) {
	f.Add("b,a,,ab,a,a-,abcdefg,abcdefgh,abcdef,abcdefg,abcdefghijklmno,abcdefghijklmn,\xff,\xff\xff")
	f.Add(strings.Repeat("example.com/b,example.com/a,x,", 100))
	f.Add("feature.node.kubernetes.io/cpu-cpuid.SHA,feature.node.kubernetes.io/cpu-cpuid.AVX")
	f.Fuzz(func(t *testing.T, text string) {
		checkSort(t, strings.Split(strings.ReplaceAll(text, "\x00", ""), ","))
	})
}

func TestSortOrdersKeysWithSharedPrefixes(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 0))
	for _, n := range []int{0, 1, 2, few, few + 1, 300, 70_000} {
		for _, different := range []int64{3, int64(n) + 1, 1 << 40} {
			keys := make([]string, n)
			for i := range keys {
				keys[i] = strings.Repeat("example.com/", random.IntN(5)) + strconv.FormatInt(random.Int64N(different), 36)
			}
			checkSort(t, keys)
		}
	}
}

func TestSortNoticesOneRepeatAmongManyKeys(t *testing.T) {
	for _, repeated := range []string{"k", "k1", "k17", "k170"} {
		keys := []string{"k", repeated}
		for i := range 500 {
			keys = append(keys, "k"+strconv.Itoa(i))
		}
		checkSort(t, keys)
	}
}
