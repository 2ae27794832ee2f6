// Package shellquote writes and reads one simple command for POSIX shells and zsh.
//
// [Join] and [Quote] write this grammar, and the same input gives the same bytes
// in every release:
//
//	line   = [ word { " " word } ]
//	word   = bare | quoted
//	bare   = ASCII letters, digits and % + , - . / : = @ _
//	quoted = "'" text "'", with each ' of the text written as '\''
//
// A word is bare unless it is empty, has another character or starts with "=".
// The first word is also quoted if it could be taken for an assignment (A=b), a
// keyword (time), a predefined alias (nohup), a label (a:) or a job (%1).
//
// dash, bash, zsh, busybox sh, mksh, ksh and yash read such a line as the words
// that went in, and expand nothing. The line can itself be quoted as one word of
// another. [Split] also reads lines that people write, and accepts only those
// that all of these shells read alike, whatever their variables and files.
//
// Quotes count only where a shell parses them: in a script, after sh -c or in
// eval. A bare $flags hands them to the program, and systemd has a grammar of
// its own. yash needs a UTF-8 locale to read text that is not ASCII.
//
// A line is limited to 1 MiB, and a word to the 131,071 bytes that Linux passes
// to a program. Errors are [kubeletargs.Problems]. Their messages never show a
// word, which may be secret.
package shellquote
