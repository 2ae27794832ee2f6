// Package kubeletargs is the root of a library for safe kubelet flag encoding.
// It holds the [Problem] that every other package reports.
//
// Settings take one way through the library:
//
//	flags, specs, installers' files --+
//	                                  +--> settings --> rules --> text for a destination
//	a config file and its drop-ins ---+
//
// The packages are:
//
//   - labels, taints, sysctls and selector: one kind of value each
//   - flags: a set of kubelet flags, to parse, build, merge, diff and check for a release
//   - config: what kubelet ends up with when flags lie over its config files
//   - formats: what kubeadm, Cluster API, EKS, k3s and other installers write and read
//   - scan: the kubelet settings in a whole folder of files, judged with each installer's own
//   - flags/flagstest: tests and fuzzing for your own code that writes flags
//   - shellquote, shellquote/windows and systemd: one text grammar each, in both directions
//
// All are pure: a result depends on the arguments alone, with no logging, environment,
// clock, network or process.
// They keep these laws:
//
//  1. Round trip. Parsing a value's text gives the value, and decoding what an
//     encoder wrote gives the flags.
//  2. The real reader agrees. A shell, systemd or kubelet reads our output as we
//     do. Where that cannot be, the encoder returns an error.
//  3. Sound. Text is read as its real reader reads it, never more leniently.
//     Structured input is taken literally.
//  4. No stricter than needed. What kubelet accepts is refused only where it
//     would silently lose or change what was written, or could not work.
//  5. Canonical. Equal input gives the same bytes, in every later release.
//  6. A fix parses. A suggested fix is itself accepted, and is never applied for you.
//  7. "Ok" means read. Whatever in the input could reach kubelet is either judged,
//     or named as not judged.
//  8. A failure stays, and nothing is destroyed. No edit, merge or conversion turns
//     an error into a success. No write removes what it was not asked to remove.
package kubeletargs

// MaxText is the size in bytes of the largest text or file that is read. Only package
// scan takes larger files, if each document in them keeps to this limit.
const MaxText = 1 << 20
