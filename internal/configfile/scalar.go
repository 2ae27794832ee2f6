package configfile

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A scalarType is a type of field that holds one value.
type scalarType struct {
	name     string // for messages
	zero     string
	min, max int64 // for a whole number
}

func scalarOf(t kubelet.FieldType) scalarType {
	switch t {
	case "bool":
		return scalarType{name: "true or false", zero: "false"}
	case "int32":
		return scalarType{name: "a whole number of 32 bits", zero: "0", min: math.MinInt32, max: math.MaxInt32}
	case "uint32":
		return scalarType{name: "a whole number of 32 bits with no sign", zero: "0", max: math.MaxUint32}
	case "int64":
		return scalarType{name: "a whole number", zero: "0", min: math.MinInt64, max: math.MaxInt64}
	case "float64":
		return scalarType{name: "a number", zero: "0"}
	case "string":
		return scalarType{name: "text"}
	case "Duration", "TimeOrMetaDuration":
		return scalarType{name: "a duration such as 1m30s", zero: "0s"}
	case "Quantity":
		return scalarType{name: "a quantity such as 500Mi", zero: "0"}
	case "Time":
		return scalarType{name: "a time such as 2026-01-02T15:04:05Z"}
	}
	if _, isList := t.Item(); isList {
		return scalarType{name: "a list"}
	}
	return scalarType{name: "a map"}
}

// isBare reports whether JSON has values of the type without quotes.
func isBare(t kubelet.FieldType) bool { return t == "bool" || t == "float64" || scalarOf(t).max > 0 }

func zero(t kubelet.FieldType) document.Node {
	if isStructure(t) {
		return document.Object()
	}
	return document.Node{Kind: document.Scalar, Bare: isBare(t), Text: scalarOf(t).zero}
}

// decodeScalar returns n as Go prints it. If n is not of the type, it reports that and returns n.
func (d *decoder) decodeScalar(t kubelet.FieldType, n document.Node) document.Node {
	if text, ok := d.convert(t, n); ok {
		return document.Node{Kind: document.Scalar, Bare: isBare(t), Text: text}
	}
	requoted := n
	requoted.Bare = !n.Bare
	_, fitsRequoted := d.convert(t, requoted)
	if fitsRequoted && n.Converts {
		return d.decodeScalar(t, requoted)
	}

	s := d.value.Setting
	p := kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: n.Source, Field: s.FieldPath()}
	p.Cause = "expected " + scalarOf(t).name + ", found " + describe(n)
	if n.Kind == document.Scalar && report.Shown(n.Text, s.IsPublic(n.Key, n.Text)) == n.Text {
		p.Cause += " (" + report.Quote(n.Text) + ")"
	}
	if t != s.Field(d.release).Type && n.Key != "" {
		p.Key = report.PathKey(n.Key)
		p.Cause = p.Key + ": " + p.Cause
	}
	if fitsRequoted && n.Bare {
		p.Cause += "; put it in quotes"
	} else if fitsRequoted {
		p.Cause += "; remove the quotes"
	}
	d.value.Invalid = true
	d.refuse(p)
	return n
}

func describe(n document.Node) string {
	switch _, isBool := ParseBool(n.Text); {
	case n.Kind == document.Null:
		return "no value"
	case n.Kind != document.Scalar:
		return n.Kind.String()
	case !n.Bare:
		return "text"
	case isBool:
		return "a boolean"
	case strings.EqualFold(n.Text, ".nan") || strings.EqualFold(strings.TrimLeft(n.Text, "+-"), ".inf"):
		return "a value that is not finite"
	}
	return "a number"
}

func (d *decoder) convert(t kubelet.FieldType, n document.Node) (string, bool) {
	if n.Kind != document.Scalar {
		return "", false
	}
	if !n.Bare {
		return convertText(t, n.Text)
	}
	if b, isBool := ParseBool(n.Text); isBool {
		return strconv.FormatBool(b), t == "bool"
	}
	number := n.Text
	if !d.isJSON {
		number = respell(n.Text)
	}
	switch scalar := scalarOf(t); {
	case scalar.max > 0:
		i, err := strconv.ParseInt(number, 10, 64)
		return strconv.FormatInt(i, 10), err == nil && scalar.min <= i && i <= scalar.max
	case t == "float64":
		f, err := strconv.ParseFloat(number, 64)
		return strconv.FormatFloat(f, 'g', -1, 64), err == nil
	case t == "TimeOrMetaDuration":
		nanoseconds, err := strconv.ParseInt(number, 10, 64)
		return time.Duration(nanoseconds).String(), err == nil
	case t == "Quantity":
		return convertText(t, number)
	}
	return "", false
}

func convertText(t kubelet.FieldType, text string) (string, bool) {
	switch t {
	case "string":
		return text, true
	case "Duration", "TimeOrMetaDuration":
		duration, err := time.ParseDuration(text)
		return duration.String(), err == nil
	case "Time":
		when, err := time.Parse(time.RFC3339, text)
		return when.UTC().Format(time.RFC3339), err == nil
	case "Quantity":
		quantity, fault := grammar.ParseQuantity(strings.TrimSpace(text))
		return quantity.String(), fault == nil
	}
	return "", false
}

// ParseBool reads a scalar with no quotes as YAML 1.1 does.
func ParseBool(text string) (value, ok bool) {
	switch text {
	case "true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

// respell returns a number as it is after sigs.k8s.io/yaml has turned it into
// JSON, so that 0x10, 020 and 1.6e1 are all 16. It returns "" for what JSON cannot hold.
func respell(number string) string {
	number = strings.ReplaceAll(number, "_", "")
	if i, err := strconv.ParseInt(number, 0, 64); err == nil {
		return strconv.FormatInt(i, 10)
	}
	f, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return ""
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
