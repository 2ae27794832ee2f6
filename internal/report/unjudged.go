package report

import "github.com/kubeletargs/kubeletargs"

// NotJudged returns the warning for something that may reach kubelet and was not read.
func NotJudged(at kubeletargs.Source, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.Unresolved, Warning: true, Source: at, Cause: cause}
}
