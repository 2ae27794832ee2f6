package list

import (
	"cmp"
	"slices"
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
