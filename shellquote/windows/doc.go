// Package windows writes and reads the two layers that arguments pass on
// Windows: PowerShell source, and the command line that a program splits for itself.
//
// The encoders write this grammar, and the same input gives the same bytes in
// every release:
//
//	line     = program { " " argument }               Join
//	program  = text, between " and " if it is empty or has a space
//	argument = text, between " and " if it is empty or has a space, tab, line end or ";
//	           there, \ goes before each ", and a run of \ before any " is doubled
//
//	array    = "@(" [ literal { ", " literal } ] ")"  Array
//	literal  = 'text', with each ' doubled            Literal, of printable ASCII
//	         | "text", with ` before each " $ and `,  Literal, of other text
//	           and $([char]0x00E9) for each UTF-16 unit that is not printable ASCII
//
// Go's os.Args, CommandLineToArgvW, the C runtime and .NET all split a line into
// the arguments that went in. Windows PowerShell 5.1 and PowerShell 7 read a
// literal as the string that went in, and pass an array to a program unchanged.
// Where that cannot be, the encoder returns an error. The parsers also read what
// people write, and accept only what those readers agree on. They take their
// input as UTF-8, as 5.1 does only if a script has a byte-order mark.
//
// The layers compose: a line can be the text of a literal. Neither is for
// cmd.exe or a batch file, which give their own meaning to %, ^, & and more.
//
// PowerShell source is limited to 1 MiB, and a line to the 32,766 UTF-16 units
// that Windows allows. Errors are [kubeletargs.Problems]. Their messages never
// show an argument, which may be secret. A parser's problems have its whole
// input as their Text.
package windows
