// Package flags holds a set of kubelet flags.
//
//	argv = {flag}
//	flag = "--" name "=" value
//	     | "--" name value        two arguments; not for a boolean or an unknown flag
//	     | "--" name              a boolean, or an unknown flag
//	     | "-v" ["="] level
//
// An underscore in a name is a hyphen. Each flag's value has its own grammar and
// its own rule for repeats, and both are kubelet's.
//
// A [Set] comes from argv ([Parse]), from what an installer already holds
// ([FromMap], [FromFields], [FromPairs], [Set.With]) or from a spec ([ParseSpec],
// [Spec]). [SplitFields] also gives a config file, for fields that have no flag. Sets are
// layered with [Merge], compared with [Diff], and read with [Set.Get] and [MapOf].
//
// The ways back to arguments, [Set.Argv] and [Set.Pairs], first check the set for a
// kubelet release. If that succeeds, that kubelet accepts the flags and means by
// them what it would mean by the input. Equal sets give the same bytes, in every
// release of this module.
package flags
