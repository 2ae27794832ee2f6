package kubeletargs_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// This file tests the eighth law on each call in failure_calls_test.go. A "value" here is a set, a
// template or a list, each of which is immutable and can have failed.

func TestEveryCallThatCanFailIsListed(t *testing.T) {
	listed := map[string]bool{}
	for _, c := range apiCalls() {
		listed[c.name()] = true
	}
	for _, name := range exportsThatCanFail(t) {
		if !listed[name] {
			t.Errorf("%s returns a set, a list or problems; give it a row in failure_calls_test.go", name)
		}
		delete(listed, name)
	}
	for name := range listed {
		t.Errorf("%s has a row, but was not found in the source", name)
	}
}

func TestAFailureStays(t *testing.T) {
	givesValues, hasFailed := map[string]bool{}, map[string]bool{}
	for _, build := range everyVariant() {
		c := build()
		results := c.run()
		if c.reportsFailure(results) != c.fails {
			t.Errorf("%s returns %v", c, results)
		}
		for _, value := range valuesIn(results) {
			givesValues[c.name()] = true
			if _, err := value.Hash(); c.fails && err == nil {
				t.Errorf("%s returns a clean %T", c, value)
			} else if c.fails && isEmptyOnceWaived(value) {
				t.Errorf("%s returns a %T that a waiver turns into no flags", c, value)
			}
		}
		hasFailed[c.name()] = hasFailed[c.name()] || c.fails
	}
	takeAnyInput := []string{"flagstest.Labels", "flagstest.Taints", "flagstest.Sysctls"}
	for name := range givesValues {
		if !hasFailed[name] && !strings.Contains(name, ".Must") && !slices.Contains(takeAnyInput, name) {
			t.Errorf("%s has no row in which it fails", name)
		}
	}
}

func TestACallerCannotChangeAValueOrALaterResult(t *testing.T) {
	for _, build := range everyVariant() {
		c := build()
		results := c.run()
		reachable := slices.Concat(c.args, results)
		values := gather[hasher](reachable)
		contents, problems := contentsOf(values), fmt.Sprint(gather[kubeletargs.Problem](results))

		wipe(reachable)
		if now := contentsOf(values); now != contents {
			t.Errorf("%s lets its caller change a value from\n%s\nto\n%s", c, contents, now)
		}
		if next := fmt.Sprint(gather[kubeletargs.Problem](build().run())); next != problems {
			t.Errorf("%s lets its caller change the next call's problems from\n%s\nto\n%s", c, problems, next)
		}
	}
}

// An apiCall is an exported function or method, with its arguments. A receiver is the first of them.
type apiCall struct {
	function any
	args     []any
	fails    bool
}

func succeeds(function any, args ...any) apiCall { return apiCall{function: function, args: args} }

func fails(function any, args ...any) apiCall {
	return apiCall{function: function, args: args, fails: true}
}

// name returns a name such as flags.Set.With.
func (c apiCall) name() string {
	name := runtime.FuncForPC(reflect.ValueOf(c.function).Pointer()).Name()
	name = name[strings.LastIndexByte(name, '/')+1:]
	return strings.NewReplacer("(*", "", ")", "", "[...]", "").Replace(name)
}

func (c apiCall) String() string { return fmt.Sprintf("%s(%.200q)", c.name(), fmt.Sprint(c.args...)) }

// run returns the call's results, followed by the receiver of a method that decodes into it.
func (c apiCall) run() (results []any) {
	args := make([]reflect.Value, len(c.args))
	for i, arg := range c.args {
		args[i] = reflect.ValueOf(arg)
	}
	for _, result := range reflect.ValueOf(c.function).Call(args) {
		results = append(results, result.Interface())
	}
	if strings.Contains(c.name(), ".Unmarshal") {
		results = append(results, args[0].Elem().Interface())
	}
	return results
}

// reportsFailure reports whether a caller who checks the results would see a failure. That is
// for the call's error to say, if it has one, and otherwise for its problems and values.
func (c apiCall) reportsFailure(results []any) bool {
	signature := reflect.TypeOf(c.function)
	if last := signature.NumOut() - 1; signature.Out(last) == reflect.TypeFor[error]() {
		return results[last] != nil
	}
	hasFailed := func(value hasher) bool {
		_, err := value.Hash()
		return err != nil
	}
	problems := kubeletargs.Problems(gather[kubeletargs.Problem](results))
	return problems.Err() != nil || slices.ContainsFunc(valuesIn(results), hasFailed)
}

// everyVariant returns each row as it stands, and then with a failed value in place of each value among
// its arguments. Each is a function that builds the call anew, so that no test's edits reach another.
func everyVariant() (variants []func() apiCall) {
	for row, c := range apiCalls() {
		variants = append(variants, func() apiCall { return apiCalls()[row] })
		for i, arg := range c.args {
			for n := range failedLike(arg) {
				variants = append(variants, func() apiCall {
					c := apiCalls()[row]
					c.args[i], c.fails = failedLike(arg)[n], true
					return c
				})
			}
		}
	}
	return variants
}

// failedLike returns failed values of the argument's type: one whose input kubelet refuses,
// and where there is such a thing, one whose error can be waived.
func failedLike(arg any) []any {
	refused := []string{"--v=2", "--max-pods=many"}
	waivable := []string{"--v=2", "--register-with-taints=a:NoSchedule,b-"}
	switch arg.(type) {
	case flags.Set:
		return []any{setOfArgs(refused...), setOfArgs(waivable...)}
	case formats.Template:
		return []any{
			unchecked(formats.ParseTemplate(refused, formats.Jinja)),
			unchecked(formats.ParseTemplate(waivable, formats.Jinja)),
		}
	case labels.List:
		return []any{unchecked(labels.ParseList("_")), unchecked(labels.ParseList("a=1,a=2"))}
	case taints.List:
		return []any{unchecked(taints.ParseList("a")), unchecked(taints.ParseList("a:NoSchedule,b-"))}
	case sysctls.List:
		return []any{unchecked(sysctls.ParseList("A"))}
	}
	return nil
}

func valuesIn(results []any) []hasher {
	return slices.DeleteFunc(gather[hasher](results), func(h hasher) bool { return failedLike(h) == nil })
}

// isEmptyOnceWaived reports whether a value encodes as no flags at all when every waiver is given.
func isEmptyOnceWaived(value hasher) bool {
	lenient := flags.Target{Waive: kubeletargs.Codes()}
	var template formats.Template
	switch value := value.(type) {
	case flags.Set:
		template = template.Over(value)
	case formats.Template:
		template = value
	case labels.List:
		template = template.Over(flags.Set{}.WithLabels(value))
	case taints.List:
		template = template.Over(flags.Set{}.WithTaints(value))
	case sysctls.List:
		template = template.Over(flags.Set{}.WithSysctls(value))
	}
	text, err := template.Encode(formats.Shell, lenient)
	return err == nil && text == ""
}

// contentsOf returns all that can be seen of the values from outside.
func contentsOf(values []hasher) string {
	var b strings.Builder
	for _, value := range values {
		hash, err := value.Hash()
		fmt.Fprintln(&b, hash, err)
		switch value := value.(type) {
		case flags.Set:
			split, _ := value.SplitConfig(flags.Target{}, "") // which gives the bytes of a carried file
			fmt.Fprintln(&b, value, value.Check(flags.Target{}), string(split.File))
		case formats.Template:
			fmt.Fprintln(&b, value, value.Check(flags.Target{}))
		case flags.Spec:
			data, err := value.MarshalJSON()
			fmt.Fprintln(&b, string(data), err, unchecked(value.Build()).Err())
		}
	}
	return b.String()
}

// walk visits each part of v that a caller can reach, the innermost first.
func walk(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Invalid:
		return
	case reflect.Interface, reflect.Pointer:
		walk(v.Elem(), visit)
		return
	case reflect.Slice, reflect.Map:
		for _, element := range v.Seq2() {
			walk(element, visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				walk(v.Field(i), visit)
			}
		}
	}
	visit(v)
}

// gather returns each T that a caller can reach from the roots.
func gather[T any](roots []any) (found []T) {
	walk(reflect.ValueOf(roots), func(v reflect.Value) {
		if t, ok := v.Interface().(T); ok {
			found = append(found, t)
		}
	})
	return found
}

// wipe clears each slice and map that a caller can reach from the roots.
func wipe(roots []any) {
	for _, root := range roots {
		walk(reflect.ValueOf(root), func(v reflect.Value) {
			if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
				v.Clear()
			}
		})
	}
}
