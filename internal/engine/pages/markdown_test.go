package pages

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTimeGrowsWithThePage(t *testing.T) {
	fields := fieldsAt("name")
	quickest := func(piece string, size int) time.Duration {
		source := "# box\n\n* `name` - " + strings.Repeat(piece, size/len(piece))
		least := time.Hour
		for range 3 {
			start := time.Now()
			match(parsePage(source), fields)
			least = min(least, time.Since(start))
		}
		return least
	}
	for _, piece := range []string{"[", "[a](", "[a](<b", "![[]()", "[a\n", "a <!--", "(", "(a) ", "*a _", "`a``", "a]"} {
		// Ten times the text took a hundred times as long. The margin is for a busy machine.
		assert.Less(t, quickest(piece, 100_000), 40*quickest(piece, 10_000)+20*time.Millisecond, piece)
	}
}
