package kubeadm

import "testing"

func FuzzIndexAlteredAgreesWithTheRoute(f *testing.F) {
	for b := range 256 {
		f.Add("a" + string([]byte{byte(b)}) + "b")
	}
	for _, value := range []string{"", "${A}", "%h", "''", `a\\b`, "é", "\u00a0", "\ufeff", "\ufffd", "\uffff", "😀"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		arrived, isOneWord := throughKubeadm(value)
		survives := isOneWord && arrived == value
		if at := indexAltered(value); survives != (at < 0) && len(value) < 100_000 { // a longer one is refused for its size
			t.Errorf("%q arrives as %q, and indexAltered returns %d", value, arrived, at)
		}
	})
}
