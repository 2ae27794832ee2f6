// Package systemd writes and reads the text through which systemd starts a
// program. That text has four grammars, and none of them is the shell's:
//
//	ExecStart=     words; '...' and "..."; C escapes; %x specifiers; then $NAME and ${NAME}
//	Environment=   words of the form NAME=value; '...' and "..."; C escapes; %x specifiers
//	a file's line  NAME=value; quotes count only at the start of the value; no %x and no $
//	$NAME          the value is split at blanks; quotes and backslashes are removed
//
// An argument in a variable passes through two of them: the one that sets the
// variable, then the last.
//
// Each encoder is exact or returns an error: systemd passes the program the
// very arguments that were given. Equal arguments give the same bytes in every
// release. A word that needs no quotes gets none, and any other is quoted whole.
//
// Each reader finds the arguments that systemd 252 would pass, and reports what
// systemd would lose or change with no more than a line in its log. [Resolve]
// does so for all the files of a unit. No message holds a value, which may be
// secret, though the Text of a problem does.
package systemd
