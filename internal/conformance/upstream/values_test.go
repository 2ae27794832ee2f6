package upstream

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apilabels "k8s.io/apimachinery/pkg/labels"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

func text[T fmt.Stringer](parse func(string) (T, error)) func(string) (string, error) {
	return func(s string) (string, error) {
		v, err := parse(s)
		return v.String(), err
	}
}

// fuzzList checks that we accept only what upstream does, with the same meaning,
// and refuse more only where stricter says that we should.
func fuzzList(f *testing.F, kind string, ours, theirs func(string) (string, error), stricter func(string, kubeletargs.Problem) bool) {
	for _, c := range testcases.Values(f, kind) {
		f.Add(c.In[0])
	}
	f.Add(strings.Repeat("a", 253) + "/" + strings.Repeat("b", 63) + "=" + strings.Repeat("c", 63) + ":NoSchedule")
	f.Fuzz(func(t *testing.T, in string) {
		got, err := ours(in)
		want, upstreamErr := theirs(in)
		if err == nil && (upstreamErr != nil || got != want) {
			t.Fatalf("we read %q as %q; upstream gives %q, %v", in, got, want, upstreamErr)
		}
		for _, p := range kubeletargs.ProblemsOf(err) {
			if upstreamErr == nil && p.Code != kubeletargs.Limit && !stricter(in, p) {
				t.Fatalf("upstream accepts %q: %v", in, p)
			}
		}
	})
}

func FuzzLabels(f *testing.F) {
	fuzzList(f, "labels", text(labels.ParseList), Labels, func(in string, p kubeletargs.Problem) bool {
		overridden := strings.Count(in, p.Key) > 1 || strings.HasSuffix(p.Key, "...")
		return p.Code == kubeletargs.Dropped || overridden
	})
}

func FuzzTaints(f *testing.F) {
	fuzzList(f, "taints", text(taints.ParseList), Taints, func(in string, _ kubeletargs.Problem) bool {
		return strings.Contains(in+",", "-,")
	})
}

func FuzzSysctls(f *testing.F) {
	fuzzList(f, "sysctls", text(sysctls.ParseList), SysctlParser(), func(in string, _ kubeletargs.Problem) bool {
		return strings.ContainsAny(in, "\r\n") // the CSV reader drops all but one line
	})
}

func FuzzSelector(f *testing.F) {
	for _, c := range testcases.Values(f, "selector") {
		f.Add(c.In[0], "a=b,cores=5,x=")
	}
	f.Add("in in (in,,notin),a notin (),b in (c,,,)", "in=")
	lastCommas := regexp.MustCompile(`,\s*,\s*\)`)
	f.Fuzz(func(t *testing.T, in, node string) {
		ours, err := selector.Parse(in)
		theirs, upstreamErr := apilabels.Parse(in)
		if err != nil {
			if upstreamErr == nil && !strings.Contains(in, "\x00") && !lastCommas.MatchString(in) && !errors.Is(err, kubeletargs.Limit) {
				t.Fatalf("upstream accepts %q: %v", in, err)
			}
			return
		}
		if upstreamErr != nil {
			t.Fatalf("we accept %q: %v", in, upstreamErr)
		}
		if got, want := terms(ours.AsSelector()), terms(theirs); !slices.Equal(got, want) || ours.String() != strings.Join(want, ",") {
			t.Fatalf("%q is %q to us, with the terms %q; upstream has %q", in, ours, got, want)
		}
		list, _ := labels.ParseList(node)
		want := theirs.Matches(apilabels.Set(list.Map()))
		if ours.Matches(list) != want {
			t.Fatalf("%q on %q: upstream says %t", in, node, want)
		}
		if api, err := ours.API(); err == nil {
			if converted, err := metav1.LabelSelectorAsSelector(api); err != nil || converted.Matches(apilabels.Set(list.Map())) != want {
				t.Fatalf("%q as the LabelSelector %v on %q: want %t; error %v", in, api, node, want, err)
			}
		}
	})
}

// terms returns the texts of a selector's terms in our canonical order and spelling.
func terms(s apilabels.Selector) []string {
	requirements, _ := s.Requirements()
	var keyed []string
	for _, r := range requirements {
		keyed = append(keyed, r.Key()+"\x00"+strings.Replace(r.String(), "==", "=", 1))
	}
	slices.Sort(keyed)
	keyed = slices.Compact(keyed)
	for i := range keyed {
		_, keyed[i], _ = strings.Cut(keyed[i], "\x00")
	}
	return keyed
}
