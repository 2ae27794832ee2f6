package check

import (
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

var alphaLogOptions = [...]kubelet.Setting{
	kubelet.LogJSONInfoBufferSize, kubelet.LogJSONSplitStream, kubelet.LogTextInfoBufferSize, kubelet.LogTextSplitStream,
}

// checkLogging mirrors Validate of component-base's logs/api/v1, which wants gates for
// the JSON format and for the options of each format.
func (c *checker) checkLogging() {
	if format := c.get(kubelet.LoggingFormat); format.is("json") {
		c.needsGate(format, "", "the json format", "LoggingBetaOptions")
		if format.given != nil { // and is not the installer's, which input that was not shown may replace
			format = format.sure()
		}
		if vmodule := c.get(kubelet.Vmodule); vmodule.isFilled() {
			c.conflict(vmodule, "", "the setting works only with "+format.name()+"=text", format)
		}
	}
	for _, s := range alphaLogOptions {
		if !c.gives(s) {
			continue
		}
		if option := c.get(s); !option.open && !s.Grammar().IsZero(option.text) {
			c.needsGate(option, "", "the setting", "LoggingAlphaOptions")
		}
	}
}
