package flags

import (
	"encoding/json"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// FromFields returns the flags for a value whose JSON is a part of a KubeletConfiguration,
// such as the kubelet section of a provider's API, upstream's own struct, or a map. So a struct
// field that is tagged `json:"imageGCHighThresholdPercent"` gives --image-gc-high-threshold.
//
// The JSON is read as kubelet reads its config file. A field gives no flag if it is null, or is a
// zero that stands for the default, as in "maxPods": 0. Nor does one that omitempty leaves out, so
// a field that must be able to say "no taints" needs omitzero or a pointer. A field that kubelet
// does not know is an error. So is one that has no flag, since its value would be lost.
//
// Each flag gets its field's value unchanged. A relative path therefore starts at kubelet's
// working folder, and nodeStatusUpdateFrequency does not also set how often status is reported.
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

// jsonTree returns the JSON of a value. It has no lines, since nobody wrote or sees its text.
func jsonTree(value any) (document.Node, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return document.Node{}, err
	}
	root, err := document.ParseJSON(data)
	withoutLine := func(at kubeletargs.Source) kubeletargs.Source { return kubeletargs.Source{Path: at.Path} }
	return root.Placed(withoutLine), err
}
