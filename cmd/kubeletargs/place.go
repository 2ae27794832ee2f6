package main

import (
	"cmp"
	"errors"
	"fmt"
)

// A choice is what --place asks for, and what has come of that so far.
type choice struct {
	text   string
	isMade bool
	missed error // why the text does not name an input's only place
}

// pick leaves in an input only the place that the text names. An input with one place stays as it is.
func (c *choice) pick(found *finding) error {
	if c.text == "" || len(found.Places) == 0 {
		return nil
	}
	picked, err := found.Pick(c.text)
	switch {
	case err == nil:
		found.Result, c.isMade = picked, true
	case found.HasSeveral():
		return fmt.Errorf("--place: %w", err)
	default:
		c.missed = cmp.Or(c.missed, err)
	}
	return nil
}

// err returns an error if the text has named a place in none of the inputs.
func (c *choice) err() error {
	if c.text == "" || c.isMade {
		return nil
	}
	return fmt.Errorf("--place: %w", cmp.Or(c.missed, errors.New("no input has places to choose from")))
}
