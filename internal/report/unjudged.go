package report

import "github.com/kubeletargs/kubeletargs"

// NotJudged returns the warning for something that may reach kubelet and was not read.
func NotJudged(at kubeletargs.Source, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.Unresolved, Warning: true, Source: at, Cause: cause}
}

// Placeholder is the key of each warning about a placeholder that stands for more than a value.
const Placeholder = "placeholder"

// StandsFor returns the warning for a placeholder that stands for something such as "whole flags".
func StandsFor(at kubeletargs.Source, what string) kubeletargs.Problem {
	p := NotJudged(at, "a placeholder stands for "+what+" here, which could not be judged")
	p.Key = Placeholder
	return p
}
