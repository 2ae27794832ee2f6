package kubeletargs

// A Code is the stable name of a kind of [Problem]. Test for one with
// [errors.Is]. The words of a message may change between releases; codes do not.
type Code string

// Error returns the code itself, so that a Code can be the target of [errors.Is].
func (c Code) Error() string { return string(c) }

// For returns a waiver of c for one flag, feature gate, label or other key alone,
// as in RemovedFlag.For("pod-infra-container-image"). A problem that is about
// none of these goes by the name of its file. See flags.Target.
func (c Code) For(name string) Code { return c + "=" + Code(name) }

// Strictness is a waiver for flags.Target, and never a problem's code. It turns each error
// that is marked [Problem.Strict] into a warning. Those are the errors with which kubelet would start.
const Strictness Code = "strictness"

// Problems in what was written.
const (
	Syntax       Code = "syntax"        // the text does not follow its grammar
	InvalidKey   Code = "invalid-key"   // a key or name is malformed, or not one of those allowed
	InvalidValue Code = "invalid-value" // a value is malformed, out of range, or not one of those allowed
	LiteralQuote Code = "literal-quote" // a quote that no shell removed
	Duplicate    Code = "duplicate"     // one thing is given twice
	StrayWord    Code = "stray-word"    // an argument is neither a flag nor a flag's value
	Dropped      Code = "dropped"       // the real reader would silently lose or misread what was written
	Limit        Code = "limit"         // too long, too deep or too many
)

// Problems with a set of flags, for one kubelet release.
const (
	UnknownFlag     Code = "unknown-flag"     // the release lacks the flag, and it is not known as removed
	RemovedFlag     Code = "removed-flag"     // the release no longer has the flag
	UnknownField    Code = "unknown-field"    // the release has no such field in that place of a config file
	UnknownGate     Code = "unknown-gate"     // the release lacks the gate, and it is not known as removed
	RemovedGate     Code = "removed-gate"     // the release no longer has the feature gate
	LockedGate      Code = "locked-gate"      // the feature gate can have only its default value
	NeedsGate       Code = "needs-gate"       // a flag or gate needs a feature gate that is off
	ReservedLabel   Code = "reserved-label"   // kubelet may not set the label on its own Node
	NotNamespaced   Code = "not-namespaced"   // a pod cannot have its own value of the sysctl
	Conflict        Code = "conflict"         // a flag needs or excludes another
	Forbidden       Code = "forbidden"        // the caller does not let this layer set the flag
	GoingAway       Code = "going-away"       // a later release of kubelet, or of its installer, refuses it
	DefaultsChanged Code = "defaults-changed" // a setting changes defaults that it does not name
	InvalidTarget   Code = "invalid-target"   // the kubelet version, the format or a waiver is not understood
)

// Problems on the way to kubelet.
const (
	CannotCarry Code = "cannot-carry" // the destination has no way to hold the text exactly
	Unresolved  Code = "unresolved"   // the result depends on something that the text or files do not say
	Unused      Code = "unused"       // something is masked, reset or unset, and so has no effect
	Unreadable  Code = "unreadable"   // a file is missing or cannot be read
)

// Codes returns every code, [Strictness] included, in the order of their declarations.
// Use it to validate waivers that users write, since a misspelt one waives nothing.
func Codes() []Code {
	return []Code{
		Strictness,
		Syntax, InvalidKey, InvalidValue, LiteralQuote, Duplicate, StrayWord, Dropped, Limit,
		UnknownFlag, RemovedFlag, UnknownField, UnknownGate, RemovedGate, LockedGate, NeedsGate, ReservedLabel, NotNamespaced,
		Conflict, Forbidden, GoingAway, DefaultsChanged, InvalidTarget,
		CannotCarry, Unresolved, Unused, Unreadable,
	}
}
