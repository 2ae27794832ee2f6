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
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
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

// A listKind is our parser and upstream's. stricter says whether docs/strictness.md accounts for a problem.
type listKind struct {
	ours, theirs func(string) (string, error)
	stricter     func(in string, p kubeletargs.Problem) bool
}

var (
	labelList = listKind{text(labels.ParseList), Labels, func(in string, p kubeletargs.Problem) bool {
		overridden := p.Key != "" && strings.Count(in, strings.TrimSuffix(p.Key, "...")) > 1
		return p.Code == kubeletargs.Dropped || overridden
	}}
	taintList = listKind{text(taints.ParseList), Taints, func(in string, _ kubeletargs.Problem) bool {
		return strings.Contains(in+",", "-,")
	}}
	sysctlList = listKind{text(sysctls.ParseList), SysctlParser(), func(in string, _ kubeletargs.Problem) bool {
		return strings.ContainsAny(in, "\r\n") // the CSV reader drops all but one line
	}}
)

// compare checks that we accept only what upstream does, with the same meaning, and refuse no more than documented.
func (l listKind) compare(t *testing.T, in string) {
	got, err := l.ours(in)
	want, upstreamErr := l.theirs(in)
	if err == nil && (upstreamErr != nil || got != want) {
		t.Fatalf("we read %q as %q; upstream gives %q, %v", in, got, want, upstreamErr)
	}
	for _, p := range kubeletargs.ProblemsOf(err) {
		if upstreamErr == nil && p.Code != kubeletargs.Limit && !l.stricter(in, p) {
			t.Fatalf("upstream accepts %q: %v", in, p)
		}
	}
}

func fuzzList[List fmt.Stringer](f *testing.F, l listKind, kind string, valid func([]byte) List) {
	for _, seed := range flagstest.Seeds() {
		f.Add(valid(seed).String())
	}
	for _, c := range testcases.Values(f, kind) {
		f.Add(c.In[0])
	}
	f.Add(strings.Repeat("a", 253) + "/" + strings.Repeat("b", 63) + "=" + strings.Repeat("c", 63) + ":NoSchedule")
	f.Fuzz(l.compare)
}

func FuzzLabels(f *testing.F)  { fuzzList(f, labelList, "labels", flagstest.Labels) }
func FuzzTaints(f *testing.F)  { fuzzList(f, taintList, "taints", flagstest.Taints) }
func FuzzSysctls(f *testing.F) { fuzzList(f, sysctlList, "sysctls", flagstest.Sysctls) }

func FuzzSelector(f *testing.F) {
	for _, c := range testcases.Values(f, "selector") {
		f.Add(c.In[0], "a=b,cores=5,x=")
	}
	for _, seed := range flagstest.Seeds() {
		f.Add(flagstest.Selector(seed).String(), flagstest.Labels(seed).String())
	}
	f.Add("in in (in,,notin),a notin (),b in (c,,,)", "in=")
	f.Fuzz(compareSelector)
}

// The fuzzer is slow in a binary of this size, so short texts are all tried.
func TestEveryShortText(t *testing.T) {
	var each func(prefix string, pieces []string, n int, try func(string))
	each = func(prefix string, pieces []string, n int, try func(string)) {
		try(prefix)
		for i := 0; i < len(pieces) && n > 0; i++ {
			each(prefix+pieces[i], pieces, n-1, try)
		}
	}
	each("", strings.Split("a|B|-|.|_|/|=|,| ", "|"), 6, func(in string) { labelList.compare(t, in) })
	each("", strings.Split("a|-|/|=|,| |:|:NoExecute|a:NoSchedule", "|"), 6, func(in string) { taintList.compare(t, in) })
	each("", strings.Split(`a|-|_|.|/|*|,|"| `, "|"), 6, func(in string) { sysctlList.compare(t, in) })
	each("", strings.Split("a|1|!|=|>|,| |a in (|(|)", "|"), 6, func(in string) { compareSelector(t, in, "a=1") })
}

var lastCommas = regexp.MustCompile(`,\s*,\s*\)`)

func compareSelector(t *testing.T, in, node string) {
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
	nodeLabels, err := labels.ParseList(node)
	if err != nil {
		return // no selector matches a failed list, and upstream has no such thing
	}
	set := apilabels.Set(nodeLabels.Map())
	want := theirs.Matches(set)
	if ours.Matches(nodeLabels) != want {
		t.Fatalf("%q on %q: upstream says %t", in, node, want)
	}
	if api, err := ours.API(); err == nil {
		if converted, err := metav1.LabelSelectorAsSelector(api); err != nil || converted.Matches(set) != want {
			t.Fatalf("%q as the LabelSelector %v on %q: want %t; error %v", in, api, node, want, err)
		}
	}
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
