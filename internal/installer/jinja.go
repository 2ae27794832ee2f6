package installer

import (
	"iter"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// RefusedByJinja returns the problem of a flag's value with a placeholder that Jinja cannot parse.
func RefusedByJinja(flag string, value hole.Text) (kubeletargs.Problem, bool) {
	for start, placeholder := range jinjaPlaceholders(value) {
		at := hole.IndexNotJinja(placeholder)
		if at < 0 {
			continue
		}
		p := kubeletargs.Problem{
			Code:   kubeletargs.Syntax,
			Offset: start + at,
			Cause:  "the placeholder is not a Jinja expression, so cloud-init would run none of the user data",
			Fix:    withoutGoDots(value),
		}
		return AboutValue(p, flag, value), true
	}
	return kubeletargs.Problem{}, false
}

// withoutGoDots returns the value with {{ a }} for each {{ .a }}, which is how Go's
// templates name a variable. It returns "" if that does not make Jinja of it.
func withoutGoDots(value hole.Text) string {
	isJinja := true
	fix := value.Spell(func(placeholder string) string {
		if !hole.IsJinja(placeholder) {
			return placeholder
		}
		if before, after, found := strings.Cut(placeholder, "."); found && strings.TrimSpace(before) == "{{" {
			placeholder = before + after
		}
		isJinja = isJinja && hole.IndexNotJinja(placeholder) < 0
		return placeholder
	})
	if !isJinja {
		return ""
	}
	return fix
}

// jinjaPlaceholders returns the Jinja in a value, each with its offset.
func jinjaPlaceholders(value hole.Text) iter.Seq2[int, string] {
	return func(yield func(offset int, placeholder string) bool) {
		at := 0
		for part, isHole := range value.Parts() {
			if isHole && hole.IsJinja(part) && !yield(at, part) {
				return
			}
			at += len(part)
		}
	}
}

// JinjaStrings returns the strings in a value's Jinja, each with its quotes and its offset.
func JinjaStrings(value hole.Text) iter.Seq2[int, string] {
	return func(yield func(offset int, literal string) bool) {
		for start, placeholder := range jinjaPlaceholders(value) {
			for at, token := range hole.JinjaTokens(placeholder) {
				if hole.IsJinjaString(token) && !yield(start+at, token) {
					return
				}
			}
		}
	}
}

// AboutValue returns p as the problem of a flag's value. Of one that may be secret it has no text and no fix.
func AboutValue(p kubeletargs.Problem, flag string, value hole.Text) kubeletargs.Problem {
	p.Flag = flag
	p.Text = value.String()
	if setting.Lookup(flag).Shown(p.Text) != p.Text {
		p.Text = ""
		p.Fix = ""
	}
	return p
}
