// Package english words counts and lists for messages.
package english

import (
	"fmt"
	"strings"
)

// Count gives "1 module" or "2 modules".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// SomeOf lists the first few names.
func SomeOf(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
