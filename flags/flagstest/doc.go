// Package flagstest helps to test code that writes kubelet's flags, whether or not
// that code uses this module.
//
// [Check] judges text that a project already writes, for each release in a range.
// [Writer.Fuzz] gives a project's writer many sets of flags, and fails if kubelet
// would get other flags than were meant.
//
// For a fuzz test of your own, [Set], [Labels], [Taints], [Sysctls] and [Selector]
// turn any bytes into a valid value, and [Seeds] gives bytes to start from. The same
// bytes give the same value, but only within one release of this module. To keep
// a failure as a test, keep its flags and not its bytes.
package flagstest
