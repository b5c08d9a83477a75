// Package english words counts and lists for messages.
package english

import "fmt"

// Count gives "1 module" or "2 modules".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
