package releases

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"
)

// planMessage is a line of terraform plan -json.
type planMessage struct {
	Type       string
	Diagnostic struct {
		Severity, Summary, Detail, Address string
		Range                              struct{ Filename string }
	}
	Change struct {
		Action   string
		Resource struct{ Addr string }
	}
	Outputs map[string]struct{ Action string }
}

var (
	callName  = regexp.MustCompile(`\bb\d+[xy]\b`)
	trialName = regexp.MustCompile(`modules/(b\d+)/`)
)

// plan says, for each of some calls, why its plan fails or has more than moves. One error hides others, so it takes
// the calls that fail out, and plans again.
func (b *batch) plan(calls map[string]string) map[string]string {
	calls, problems := maps.Clone(calls), map[string]string{}
	for {
		messages, hasFailed := b.planOnce(calls)
		remaining := len(calls)
		note := func(place, problem string) {
			if name := callName.FindString(place); calls[name] != "" {
				problems[name] = problem
				delete(calls, name)
			}
		}
		for _, message := range messages {
			switch failure, change := message.Diagnostic, message.Change; {
			case failure.Severity == "error":
				place := failure.Range.Filename + " " + failure.Address + " " + failure.Detail
				if !callName.MatchString(place) {
					place = b.culprit(calls, place)
				}
				note(place, failure.Summary+": "+failure.Detail)
			case !hasFailed && message.Type == "planned_change" && change.Action != "move" && change.Action != "noop":
				note(change.Resource.Addr, change.Action+" "+change.Resource.Addr)
			}
			for name, output := range message.Outputs {
				if !hasFailed && output.Action != "noop" {
					note(name, "its output changes")
				}
			}
		}
		if !hasFailed {
			return problems
		}
		require.Less(b.t, len(calls), remaining, "an error is of no call: %+v", messages[len(messages)-1])
	}
}

// culprit finds a call that fails alone, for an error that names only a file of its module.
func (b *batch) culprit(calls map[string]string, place string) string {
	for name, text := range calls {
		if match := trialName.FindStringSubmatch(place); match != nil && b.trialOf[name].name == match[1] {
			if _, hasFailed := b.planOnce(map[string]string{name: text}); hasFailed {
				return name
			}
		}
	}
	return ""
}

func (b *batch) planOnce(calls map[string]string) (messages []planMessage, hasFailed bool) {
	live := b.dir.In("live")
	for name := range b.calls {
		require.NoError(b.t, os.RemoveAll(filepath.Join(live.Dir, name+".tf")))
	}
	for name, text := range calls {
		live.Write(name+".tf", text)
	}
	live.Run("get", "-no-color")
	result := live.Run("plan", "-json", "-refresh=false")
	for line := range strings.Lines(result.Stdout) {
		var message planMessage
		require.NoError(b.t, json.Unmarshal([]byte(line), &message), line)
		messages = append(messages, message)
	}
	require.NotEmpty(b.t, messages, result.Stderr)
	return messages, result.Code != 0
}
