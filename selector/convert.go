package selector

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apilabels "k8s.io/apimachinery/pkg/labels"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/labels"
)

// apiOperators holds the name in a LabelSelector of each operator that has one.
var apiOperators = []string{
	absent:   string(metav1.LabelSelectorOpDoesNotExist),
	exists:   string(metav1.LabelSelectorOpExists),
	in:       string(metav1.LabelSelectorOpIn),
	notIn:    string(metav1.LabelSelectorOpNotIn),
	notEqual: string(metav1.LabelSelectorOpNotIn),
	equal:    string(metav1.LabelSelectorOpIn),
}

// AsSelector returns s as clients and listers take it. For the zero Selector
// that is labels.Nothing. Do not send its String to an API server: that is empty,
// and so selects everything.
func (s Selector) AsSelector() apilabels.Selector {
	selector, err := apilabels.Parse(s.String())
	if err != nil {
		return apilabels.Nothing()
	}
	return selector
}

// FromAPI returns the selector that a LabelSelector describes, taken literally.
// As in Kubernetes, nil matches nothing and an empty one matches everything.
func FromAPI(selector *metav1.LabelSelector) (Selector, error) {
	if selector == nil {
		return Selector{}, nil
	}
	var r report.Report
	var keys strings.Builder
	b := newBuilder()
	defer b.release()
	add := func(key string, op operator, set ...string) {
		d := draft{op: op}
		d.key.Start, d.start = int32(keys.Len()), int32(len(b.values))
		keys.WriteString(key)
		b.values = append(b.values, set...)
		d.key.End, d.end = int32(keys.Len()), int32(len(b.values))
		b.drafts = append(b.drafts, d)
	}

	matchLabels, err := labels.FromMap(selector.MatchLabels)
	r.AddErr(err, kubeletargs.Source{Path: "matchLabels"})
	for key, value := range matchLabels.All() {
		add(key, equal, value)
	}
	for i, expression := range selector.MatchExpressions {
		if r.Full() {
			break
		}
		r.AddErr(checkExpression(expression), kubeletargs.Source{Path: "matchExpressions" + report.Index(i).Path})
		add(expression.Key, operator(slices.Index(apiOperators, string(expression.Operator))), expression.Values...)
	}
	if r.Failed() {
		return Selector{}, r.Err()
	}
	return b.build(keys.String()), nil
}

func checkExpression(e metav1.LabelSelectorRequirement) error {
	var r report.Report
	check := func(path, text string, scan report.Scanner) {
		if f := scan(text); f != nil {
			p := f.Problem(text, scan)
			p.Key, p.Path = e.Key, path
			r.Add(p)
		}
	}
	check("key", e.Key, list.Key)
	check("operator", string(e.Operator), func(op string) *report.Fault {
		return report.OneOf(kubeletargs.InvalidValue, "operator", op, apiOperators[:notEqual]...)
	})
	for i, value := range e.Values {
		check("values"+report.Index(i).Path, value, list.Value)
	}
	takesValues := e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpNotIn
	if !r.Failed() && takesValues != (len(e.Values) > 0) {
		r.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: kubeletargs.Source{Path: "values"}, Key: e.Key,
			Cause: "In and NotIn need values, and Exists and DoesNotExist take none"})
	}
	return r.Err()
}

// API returns s as a new LabelSelector, which is nil for the zero Selector. A
// LabelSelector has no "<" or ">", so a term with one is an error.
func (s Selector) API() (*metav1.LabelSelector, error) {
	if s.IsZero() {
		return nil, nil
	}
	var r report.Report
	selector := &metav1.LabelSelector{}
	for _, t := range s.terms {
		_, taken := selector.MatchLabels[t.key]
		switch {
		case t.op == less || t.op == greater:
			r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Key: t.key,
				Cause: "a LabelSelector cannot hold the comparison " + report.Quote(t.key+spellings[t.op].between+t.values)})
		case t.op == equal && !taken:
			metav1.AddLabelToSelector(selector, t.key, t.values)
		default:
			e := metav1.LabelSelectorRequirement{Key: t.key, Operator: metav1.LabelSelectorOperator(apiOperators[t.op])}
			if t.op > exists {
				e.Values = strings.Split(t.values, ",")
			}
			selector.MatchExpressions = append(selector.MatchExpressions, e)
		}
	}
	if r.Failed() {
		return nil, r.Err()
	}
	return selector, nil
}
