package rig

import (
	"bytes"
	"encoding/json"
	"io"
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

// keepRedriveAllowPolicies fills a gap in moto 5.1: it forgets that attribute of a queue, and the provider waits for it.
func keepRedriveAllowPolicies(moto http.Handler) http.HandlerFunc {
	const attribute = "RedriveAllowPolicy"
	var policies sync.Map // by the queue's URL
	return func(w http.ResponseWriter, request *http.Request) {
		action, isSQS := strings.CutPrefix(request.Header.Get("X-Amz-Target"), "AmazonSQS.")
		if !isSQS {
			moto.ServeHTTP(w, request)
			return
		}
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		var asked, answer struct {
			QueueURL   string `json:"QueueUrl,omitempty"`
			Attributes map[string]string
		}
		_ = json.Unmarshal(body, &asked) // moto refuses what is malformed
		if policy, isSet := asked.Attributes[attribute]; isSet && action == "SetQueueAttributes" {
			policies.Store(asked.QueueURL, policy)
		} else if action == "DeleteQueue" {
			policies.Delete(asked.QueueURL)
		}
		policy, _ := policies.Load(asked.QueueURL)
		if action != "GetQueueAttributes" || policy == nil || policy == "" {
			moto.ServeHTTP(w, request)
			return
		}
		recorded := httptest.NewRecorder()
		request.Header.Del("Accept-Encoding")
		moto.ServeHTTP(recorded, request)
		if json.Unmarshal(recorded.Body.Bytes(), &answer) != nil || answer.Attributes == nil {
			w.WriteHeader(recorded.Code)
			_, _ = recorded.Body.WriteTo(w)
			return
		}
		answer.Attributes[attribute] = policy.(string)
		w.Header().Set("Content-Type", "application/x-amz-json-1.0")
		_ = json.NewEncoder(w).Encode(answer)
	}
}
