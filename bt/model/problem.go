package model

import (
	"slices"
	"strings"
)

// Problem is something wrong, or likely to be, at a place in a file.
type Problem struct {
	Pos     Pos
	Warning bool   // the tree can run all the same
	Code    string // a stable name for the kind, such as "unknown-node"
	Message string
	Fix     string // what to do about it; may be empty
}

func (p Problem) Error() string {
	text := p.Pos.String() + ": "
	if p.Warning {
		text += "warning: "
	}
	text += p.Message
	if p.Fix != "" {
		text += "; " + p.Fix
	}
	return text
}

// Problems is every problem found in one pass.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Warnings returns the problems that do not stop a tree from running.
func (ps Problems) Warnings() Problems {
	return slices.DeleteFunc(slices.Clone(ps), func(p Problem) bool { return !p.Warning })
}

// Err returns the problems that are not warnings, or nil if there are none.
func (ps Problems) Err() error {
	var errs Problems
	for _, p := range ps {
		if !p.Warning {
			errs = append(errs, p)
		}
	}
	if errs == nil {
		return nil
	}
	return errs
}
