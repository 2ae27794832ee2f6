package flags

import (
	"encoding/json"
	"reflect"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// FromFields returns the flags for a value whose JSON is a part of a KubeletConfiguration,
// such as the kubelet section of a provider's API, or a map. So a struct field that is
// tagged `json:"imageGCHighThresholdPercent"` gives --image-gc-high-threshold. A field that kubelet
// does not know is an error. So is one that has no flag, since its value would be lost;
// [SplitFields] gives a config file for those. A time.Duration is a duration, though its JSON is a number.
//
// A field gives no flag if it is null, or a zero that stands for the default, as "maxPods": 0
// does. Nor does one that omitempty leaves out. A field that must be able to say "no taints"
// or "readOnlyPort": 0 therefore needs a pointer. In upstream's own struct, both are left out.
//
// The flags are meant to lie over a config file, and do not replace one. With no file,
// kubelet has other defaults, such as anonymous access and no eviction thresholds.
//
// Each flag gets its field's value, and then means what the flag means. A relative path starts at
// kubelet's working folder, nodeStatusUpdateFrequency does not also set how often status is
// reported, and splitStream, which kubelet ignores in a file, takes effect.
func FromFields(fields any) (Set, error) {
	var b setting.Builder
	root, err := jsonTree(fields)
	b.AddErr(err, kubeletargs.Source{})
	if err == nil {
		for _, v := range configfile.Stated(root, &b.Report) {
			b.AddField(v.Setting, v.Node)
		}
	}
	return finish(b.Finish())
}

// jsonTree returns the JSON of a value, with each time.Duration as a duration. It has no lines, since nobody wrote or sees its text.
func jsonTree(value any) (document.Node, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return document.Node{}, err
	}
	root, err := document.ParseJSON(data)
	spellDurations(&root, reflect.ValueOf(value))
	withoutLine := func(at kubeletargs.Source) kubeletargs.Source { return kubeletargs.Source{Path: at.Path} }
	return root.Placed(withoutLine), err
}
