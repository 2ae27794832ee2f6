package list

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func FuzzOrderAgreesWithAPlainSort(f *testing.F) {
	f.Add("b,a,,ab,a,abcdefg,abcdefgh,abcdef,abcdefg,abcdefghijklmno,abcdefghijklmn")
	f.Add(strings.Repeat("example.com/b,example.com/a,x,", 100))
	f.Fuzz(func(t *testing.T, text string) {
		keys := strings.Split(strings.ReplaceAll(text, "\x00", ""), ",")
		got := Order(nil, len(keys), func(i int) string { return keys[i] }, func(i, j int) int { return j - i })
		want := make([]uint64, len(keys))
		for i := range want {
			want[i] = uint64(i)
		}
		slices.SortFunc(want, func(i, j uint64) int { return cmp.Or(strings.Compare(keys[i], keys[j]), cmp.Compare(j, i)) })
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", keys, got, want)
		}
	})
}

func TestOrderSortsManyKeysWithSharedPrefixes(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 0))
	for _, n := range []int{2, 17, 300, 70_000} {
		keys := make([]string, n)
		for i := range keys {
			keys[i] = strings.Repeat("example.com/", random.IntN(3)) + strconv.FormatInt(random.Int64N(int64(n)), 36)
		}
		var got []string
		for _, i := range Order(nil, n, func(i int) string { return keys[i] }, cmp.Compare[int]) {
			got = append(got, keys[i])
		}
		if !slices.Equal(got, slices.Sorted(slices.Values(keys))) {
			t.Errorf("%d keys are out of order", n)
		}
	}
}
