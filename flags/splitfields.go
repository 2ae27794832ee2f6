package flags

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/move"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// SplitFields returns the flags for input that mixes flags with config fields, and a config
// file for the rest, such as imageMaximumGCAge, which has no flag. The input is a map, or a struct
// with JSON tags. A key that names a flag is read as by [FromMap], and any other as by [FromFields].
// A field's boolean or number may also be a string, so that a map[string]string can hold it.
//
// Kubelet ends up with what it would have if all the fields were in the file. So a field stays there
// if the target has no flag for it, or one that would mean something else, as with a relative path.
//
// There is always a file, even with no field in it, so that kubelet's defaults do not depend on
// the input. A warning names those that a first file changes. The flags give path as --config. If
// path is "" they add none, for an installer that takes the file and names it itself.
//
// If you add more flags later, such as the --kubeconfig that a config file needs, make the target Partial.
//
// SplitFields refuses input in which [Set.Check] finds an error, or that names another file as
// --config. The result then has only Flags, which have failed.
func SplitFields(input any, t Target, path string) (Config, error) {
	c, err := splitFields(input, t, path)
	if err != nil {
		return Config{Flags: setOf(setting.Failed(err))}, err
	}
	return c, nil
}

func splitFields(input any, t Target, path string) (Config, error) {
	s, fields := readMixed(input)
	if named := s.inner().Text(kubelet.Config); path != "" && named != "" && named != path {
		return Config{}, report.Errorf(kubeletargs.Conflict,
			"the flags already have another --config, and kubelet reads only one")
	}
	if path != "" {
		s, _ = s.With(kubelet.Config.FlagName(), path) // the set remembers its errors
	}
	path = s.inner().Text(kubelet.Config)
	if err := checkNotDropIn(path, s); err != nil {
		return Config{}, err
	}

	forgiven := check.Target(t).Forgiven(s.inner())
	flags, file, problems := move.IntoFlags(forgiven, fields, configfile.FolderOf(path), check.Target(t))
	if err := problems.Err(); err != nil {
		return Config{}, err
	}
	c := Config{File: []byte(file.YAML()), Flags: setOf(flags)}
	t.Partial = t.Partial && path != "" // or else the file replaces none
	c.Warnings = slices.Concat(problems, c.Flags.fileWarnings(t))
	return c, nil
}

// readMixed returns the input's flags and its fields. The set has the problems of both.
func readMixed(input any) (Set, []configfile.Value) {
	entries, err := entriesOf(input)
	if err != nil {
		return setOf(setting.Failed(err)), nil
	}
	flags, fields := map[string]any{}, map[string]any{}
	for key, value := range entries {
		if namesFlag(key) {
			flags[key] = value
		} else {
			fields[key] = asFieldsType(key, value)
		}
	}
	s, _ := FromMap(flags) // the set remembers its errors
	root, err := jsonTree(fields)
	if err != nil {
		return Merge(s, setOf(setting.Failed(err))), nil
	}
	var b setting.Builder
	values := configfile.Stated(root, &b.Report)
	for _, v := range values {
		if setting.HasLostByte(v.Node) {
			b.Add(kubeletargs.Problem{
				Code: kubeletargs.CannotCarry, Source: v.Source, Field: v.Setting.FieldPath(), Cause: setting.LostByte,
			})
		}
	}
	return Merge(s, setOf(b.Finish())), values
}

// entriesOf returns the entries of a map, or those of any other value's JSON. They keep their
// Go types, unless the value writes its JSON itself.
func entriesOf(input any) (map[string]any, error) {
	entries := map[string]any{}
	if m := indirect(reflect.ValueOf(input)); m.Kind() == reflect.Map && m.Type().Key().Kind() == reflect.String {
		for key, value := range m.Seq2() {
			entries[key.String()] = value.Interface()
		}
		return entries, nil
	}
	root, err := jsonTree(input)
	if err != nil || root.Kind == document.Null {
		return nil, err
	}
	var r report.Report
	if root.Is(&r, document.Map) && setting.HasLostByte(root) {
		r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Cause: setting.LostByte})
	}
	if r.Failed() {
		return nil, r.Err()
	}
	data, _ := json.Marshal(input) // which has succeeded once
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // a float64 would round a large integer
	err = decoder.Decode(&entries)
	for key := range entries {
		switch field := member(reflect.ValueOf(input), key); {
		case field.CanAddr(): // which keeps a MarshalJSON that has a pointer receiver
			entries[key] = field.Addr().Interface()
		case field.IsValid():
			entries[key] = field.Interface()
		}
	}
	return entries, err
}

// namesFlag reports whether a key is meant for a flag. No field has a hyphen. A name
// that both have, such as "port", is the field's, whose zero may stand for the default.
func namesFlag(key string) bool {
	isFlag := strings.Contains(key, "-") || setting.Lookup(key).Setting != kubelet.None
	return isFlag && kubelet.ByField(key) == kubelet.None
}

// asFieldsType returns a string as the boolean or number that it spells, if the field takes
// one. Any other value is left as it is, for the field's own rules to judge.
func asFieldsType(key string, value any) any {
	v, field := indirect(reflect.ValueOf(value)), kubelet.ByField(key).Field(kubelet.Newest)
	if v.Kind() != reflect.String || field == nil {
		return value
	}
	switch field.Type {
	case "bool":
		if truth, err := strconv.ParseBool(v.String()); err == nil {
			return truth
		}
	case "int32", "int64", "float64":
		if _, err := json.Marshal(json.Number(v.String())); err == nil && v.String() != "" {
			return json.Number(v.String())
		}
	}
	return value
}
