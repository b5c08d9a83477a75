package suggest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSentence(t *testing.T) {
	names := []string{"name", "namespace", "labels", "id", "aws_s3_bucket", "aws_s3_bucket"}
	for given, want := range map[string]string{
		"namspace":  ` Did you mean "namespace"?`,
		"Lables":    ` Did you mean "labels"?`,
		"s3_bucket": ` Did you mean "aws_s3_bucket"?`,
		"nam":       ` Did you mean "name" or "namespace"?`,
		"zz":        "",
		"replicas":  "",
	} {
		assert.Equal(t, want, Sentence(given, names), given)
	}
}
