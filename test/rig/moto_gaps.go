package rig

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
)

var tagsOfNewBucket = regexp.MustCompile(`(?s)<CreateBucketConfiguration.*<Tags>(.+)</Tags>`)

// keepBucketTags fills a gap in moto 5.1: it drops the tags of a CreateBucket request, which is how aws 6 sends them.
func keepBucketTags(moto http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // moto refuses what is cut short
		request.Body = io.NopCloser(bytes.NewReader(body))
		moto.ServeHTTP(w, request)
		if tags := tagsOfNewBucket.FindSubmatch(body); tags != nil {
			tagging := httptest.NewRequest(http.MethodPut, request.URL.Path+"?tagging", strings.NewReader("<Tagging><TagSet>"+string(tags[1])+"</TagSet></Tagging>"))
			tagging.Host, tagging.Header = request.Host, request.Header
			moto.ServeHTTP(httptest.NewRecorder(), tagging)
		}
	}
}

var queuePolicyNames = regexp.MustCompile(`"(RedriveAllow)?Policy"`)

// keepQueuePolicies fills gaps in moto 5.1: it forgets a queue's RedriveAllowPolicy, drops its Policy whenever another
// attribute is set, and respaces its RedrivePolicy. The provider would wait until it times out, or plan a change.
func keepQueuePolicies(moto http.Handler) http.HandlerFunc {
	type key struct{ queueURL, attribute string }
	var policies sync.Map
	attributes := []string{"Policy", "RedrivePolicy", "RedriveAllowPolicy"}
	return func(w http.ResponseWriter, request *http.Request) {
		action, isSQS := strings.CutPrefix(request.Header.Get("X-Amz-Target"), "AmazonSQS.")
		if !isSQS {
			moto.ServeHTTP(w, request)
			return
		}
		body, _ := io.ReadAll(request.Body)
		if action == "GetQueueAttributes" {
			// moto refuses the one name, and answers the other with nothing once it has dropped the policy.
			body = queuePolicyNames.ReplaceAll(body, []byte(`"All"`))
		}
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		request.Header.Del("Accept-Encoding")
		recorded := httptest.NewRecorder()
		moto.ServeHTTP(recorded, request)

		var asked, answer struct {
			QueueURL   string `json:"QueueUrl,omitempty"`
			Attributes map[string]string
		}
		_ = json.Unmarshal(body, &asked) // moto has refused what is malformed
		_ = json.Unmarshal(recorded.Body.Bytes(), &answer)
		for _, attribute := range attributes {
			at := key{asked.QueueURL, attribute}
			policy, isSet := asked.Attributes[attribute]
			switch kept, isKept := policies.Load(at); {
			case recorded.Code != http.StatusOK:
			case action == "DeleteQueue", isSet && policy == "":
				policies.Delete(at)
			case isSet && action == "SetQueueAttributes":
				policies.Store(at, policy)
			case isKept && answer.Attributes != nil:
				answer.Attributes[attribute] = kept.(string)
			}
		}
		if answer.Attributes != nil {
			w.Header().Set("Content-Type", recorded.Header().Get("Content-Type"))
			_ = json.NewEncoder(w).Encode(answer)
			return
		}
		maps.Copy(w.Header(), recorded.Header())
		w.WriteHeader(recorded.Code)
		_, _ = recorded.Body.WriteTo(w)
	}
}
