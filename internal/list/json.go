package list

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// FromJSON returns a function that decodes data, of the shape that YAML
// libraries hand to UnmarshalYAML, so that one decoder serves both.
func FromJSON(data []byte) func(any) error {
	return func(into any) error {
		if err := report.CheckSize(len(data)); err != nil {
			return err
		}
		return json.Unmarshal(data, into)
	}
}

// Decode stores in *out what build makes of a decoded document. After an error
// *out is unchanged. shape names the expected document, for a message.
func Decode[Plain, Value any](out *Value, decode func(any) error, shape string, build func(Plain) (Value, error)) error {
	var plain Plain
	if err := decode(&plain); err != nil {
		var problems kubeletargs.Problems
		if errors.As(err, &problems) {
			return err
		}
		quoted := report.Quote(err.Error())
		return report.Errorf(kubeletargs.Syntax, "expected %s (%s)", shape, quoted[1:len(quoted)-1])
	}
	v, err := build(plain)
	if err == nil {
		*out = v
	}
	return err
}

// Strings is a map that decodes from JSON with nothing lost: it refuses a
// repeated key, and a value that is not a string.
type Strings map[string]string

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Strings) UnmarshalJSON(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	if open, err := dec.Token(); open != json.Delim('{') {
		if open != nil {
			err = errors.New("found no map")
		}
		return err
	}
	*m = Strings{}
	var r report.Report
	for dec.More() && !r.Full() {
		var value any
		token, err := dec.Token()
		if err = cmp.Or(err, dec.Decode(&value)); err != nil {
			return err
		}
		key, _ := token.(string)
		text, isString := value.(string)
		if _, repeated := (*m)[key]; repeated {
			r.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: report.Entry(key), Key: key, Cause: "key " + report.Quote(key) + " is given twice"})
		} else if !isString && value != nil {
			r.Add(NotString(key, report.Entry(key)))
		}
		(*m)[key] = text
	}
	return r.Err()
}

// NotString returns the problem of a value that reached us through JSON as
// anything but a string.
func NotString(key string, at kubeletargs.Source) kubeletargs.Problem {
	subject := "the value"
	if key != "" {
		subject += " of " + report.Quote(key)
	}
	return kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: at, Key: key, Cause: subject +
		" is not a string; quote it, since YAML turns 1.10 into 1.1 and yes into true on its way to JSON"}
}
