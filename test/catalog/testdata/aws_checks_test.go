// These checks run inside the terratest, while an example is applied. They ask the mock, and not the state.
package test

import (
	"cmp"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// ask sends one request to the mock, which tells the service by the signature. Quotes and spaces are taken out of the answer.
func ask(t *testing.T, service, method, path, body string, headers ...string) string {
	t.Helper()
	request, err := http.NewRequest(method, os.Getenv("AWS_ENDPOINT_URL")+path, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=dummy/20260101/us-east-1/"+service+"/aws4_request")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := (&http.Client{Transport: &http.Transport{}}).Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Less(t, response.StatusCode, http.StatusMultipleChoices, string(answer))
	text, _ := url.PathUnescape(string(answer))
	return regexp.MustCompile(`\\n|[\s"\\]`).ReplaceAllString(html.UnescapeString(cmp.Or(text, string(answer))), "")
}

type fields map[string]any

func askJSON(t *testing.T, service, target string, input fields) string {
	t.Helper()
	body, err := json.Marshal(input)
	require.NoError(t, err)
	return ask(t, service, "POST", "/", string(body), "X-Amz-Target", target, "Content-Type", "application/x-amz-json-1.0")
}

func askQuery(t *testing.T, service, query string) string {
	t.Helper()
	return ask(t, service, "POST", "/", "Action="+query, "Content-Type", "application/x-www-form-urlencoded")
}

func has(t *testing.T, answer string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.Contains(t, answer, part)
	}
}

func find(t *testing.T, answer, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(answer)
	require.NotNil(t, match, "%s is not in %s", pattern, answer)
	return match[1]
}

// check gives a function the example's one output, and whether the example is the complete one.
func check(module, output string, run func(t *testing.T, value string, isComplete bool)) {
	checks[module] = func(t *testing.T, example string, options *terraform.Options) {
		run(t, terraform.OutputContext(t, t.Context(), options, output), example == "complete")
	}
}

const deniesPlainHTTP = "aws:SecureTransport:false"

func init() {
	check("aws_bucket", "name", checkBucket)
	check("aws_queue", "url", checkQueue)
	check("aws_topic", "arn", checkTopic)
	check("aws_key", "arn", checkKey)
	check("aws_imported_key", "arn", checkImportedKey)
	check("aws_role", "name", checkRole)
	check("aws_repository", "url", checkRepository)
	check("aws_table", "name", checkTable)
	check("aws_secret", "arn", checkSecret)
	check("aws_function", "name", checkFunction)
	check("aws_network", "id", checkNetwork)
	check("aws_load_balancer", "arn", checkLoadBalancer)
}

func checkBucket(t *testing.T, name string, isComplete bool) {
	get := func(setting string) string { return ask(t, "s3", "GET", "/"+name+"?"+setting, "") }
	assert.Equal(t, 4, strings.Count(get("publicAccessBlock"), ">true<"))
	has(t, get("encryption"), ">aws:kms<", "<BucketKeyEnabled>true<")
	has(t, get("policy"), deniesPlainHTTP, "Effect:Deny", name+"/*")
	if isComplete {
		has(t, get("encryption"), "arn:aws:kms:")
		has(t, get("policy"), "AuditorsRead")
		has(t, get("versioning"), ">Enabled<")
		has(t, get("logging"), "<TargetBucket>logs-")
		has(t, get("lifecycle"), "GLACIER")
	}
}

func checkQueue(t *testing.T, queue string, isComplete bool) {
	attributes := func(queue string) string {
		return askJSON(t, "sqs", "AmazonSQS.GetQueueAttributes", fields{"QueueUrl": queue, "AttributeNames": []string{"All"}})
	}
	name := find(t, attributes(queue), `deadLetterTargetArn:[^,}]*:([^:,}]+)`)
	deadLetter := queue[:strings.LastIndex(queue, "/")+1] + name
	has(t, attributes(queue), deniesPlainHTTP)
	has(t, attributes(deadLetter), deniesPlainHTTP, "byQueue", "MessageRetentionPeriod:1209600")
	if isComplete {
		assert.Equal(t, "payments-dlq.fifo", name)
		has(t, attributes(deadLetter), "KmsMasterKeyId:arn:", "FifoQueue:true")
		has(t, askJSON(t, "sqs", "AmazonSQS.ListQueueTags", fields{"QueueUrl": deadLetter}), "Team:payments")
		return
	}
	askJSON(t, "sqs", "AmazonSQS.SendMessage", fields{"QueueUrl": queue, "MessageBody": "poison"})
	for range 6 {
		askJSON(t, "sqs", "AmazonSQS.ReceiveMessage", fields{"QueueUrl": queue, "VisibilityTimeout": 0})
	}
	has(t, askJSON(t, "sqs", "AmazonSQS.ReceiveMessage", fields{"QueueUrl": deadLetter}), "poison")
}

func keyPolicy(t *testing.T, key string) string {
	return askJSON(t, "kms", "TrentService.GetKeyPolicy", fields{"KeyId": key, "PolicyName": "default"})
}

func checkTopic(t *testing.T, arn string, isComplete bool) {
	attributes := askQuery(t, "sns", "GetTopicAttributes&TopicArn="+arn)
	has(t, attributes, deniesPlainHTTP, "cloudwatch.amazonaws.com")
	policy := keyPolicy(t, find(t, attributes, `(arn:aws:kms:[^<]+)`))
	has(t, policy, "cloudwatch.amazonaws.com", "arn:aws:iam::123456789012:root")
	assert.Equal(t, isComplete, strings.Contains(policy, "events.amazonaws.com"))
	if isComplete {
		has(t, askQuery(t, "sns", "ListSubscriptionsByTopic&TopicArn="+arn), "deployments-audit")
	}
}

func checkKey(t *testing.T, arn string, isComplete bool) {
	key := fields{"KeyId": arn}
	has(t, askJSON(t, "kms", "TrentService.GetKeyRotationStatus", key), "KeyRotationEnabled:true")
	has(t, askJSON(t, "kms", "TrentService.ListAliases", key), map[bool]string{false: "alias/orders", true: "alias/ledger"}[isComplete])
	if isComplete {
		has(t, keyPolicy(t, arn), "Sid:Account", "Sid:Administrators", "Sid:Users", "Sid:Logs", "role/worker-")
		has(t, askJSON(t, "kms", "TrentService.ListGrants", key), "Department:Finance")
	}
}

func checkImportedKey(t *testing.T, arn string, _ bool) {
	has(t, askJSON(t, "kms", "TrentService.DescribeKey", fields{"KeyId": arn}), "Origin:EXTERNAL")
}

func checkRole(t *testing.T, name string, isComplete bool) {
	role := askQuery(t, "iam", "GetRole&RoleName="+name)
	permissions := askQuery(t, "iam", "GetRolePolicy&PolicyName=permissions&RoleName="+name)
	if !isComplete {
		has(t, role, "ecs-tasks.amazonaws.com")
		has(t, permissions, "s3:GetObject")
		return
	}
	has(t, role, "token.actions.githubusercontent.com:sub:repo:example/shop", "token.actions.githubusercontent.com:aud", "sts:ExternalId")
	has(t, askQuery(t, "iam", "ListAttachedRolePolicies&RoleName="+name), "read-logs-")
	has(t, askQuery(t, "iam", "GetInstanceProfile&InstanceProfileName="+name), "<RoleName>deployer<", "instance-profile/ci/")
}

func checkRepository(t *testing.T, address string, isComplete bool) {
	const api = "AmazonEC2ContainerRegistry_V20150921."
	_, name, _ := strings.Cut(address, "/")
	has(t, askJSON(t, "ecr", api+"DescribeRepositories", fields{"repositoryNames": []string{name}}), "IMMUTABLE", "scanOnPush:true")
	if isComplete {
		policy := askJSON(t, "ecr", api+"GetRepositoryPolicy", fields{"repositoryName": name})
		has(t, policy, "Sid:Readers", "LambdaPulls")
		assert.NotContains(t, policy, "PutImage")
		has(t, askJSON(t, "ecr", api+"GetLifecyclePolicy", fields{"repositoryName": name}), "untagged")
	}
}

func checkTable(t *testing.T, name string, isComplete bool) {
	const api = "DynamoDB_20120810."
	table := askJSON(t, "dynamodb", api+"DescribeTable", fields{"TableName": name})
	has(t, table, "PAY_PER_REQUEST")
	has(t, askJSON(t, "dynamodb", api+"DescribeContinuousBackups", fields{"TableName": name}), "PointInTimeRecoveryStatus:ENABLED")
	has(t, askJSON(t, "dynamodb", api+"GetResourcePolicy", fields{"ResourceArn": find(t, table, `TableArn:([^,}]+)`)}), deniesPlainHTTP)
	if isComplete {
		has(t, table, "by-customer", "StreamEnabled:true")
	}
}

func checkSecret(t *testing.T, arn string, isComplete bool) {
	secret := fields{"SecretId": arn}
	has(t, askJSON(t, "secretsmanager", "secretsmanager.DescribeSecret", secret), "Name:shop/")
	if isComplete {
		has(t, askJSON(t, "secretsmanager", "secretsmanager.GetSecretValue", secret), "password:change-me")
		has(t, askJSON(t, "secretsmanager", "secretsmanager.GetResourcePolicy", secret), "OperationsRead")
	}
}

func checkFunction(t *testing.T, name string, isComplete bool) {
	role := find(t, ask(t, "lambda", "GET", "/2015-03-31/functions/"+name, ""), `:role/([\w-]+)`)
	has(t, askQuery(t, "iam", "GetRole&RoleName="+role), "lambda.amazonaws.com")
	access := askQuery(t, "iam", "GetRolePolicy&PolicyName=runtime&RoleName="+role)
	has(t, access, "log-group:/aws/lambda/"+name+":*")
	logs := askJSON(t, "logs", "Logs_20140328.DescribeLogGroups", fields{"logGroupNamePrefix": "/aws/lambda/" + name})
	if !isComplete {
		has(t, logs, "retentionInDays:90")
		assert.NotContains(t, access, "Resource:*")
		return
	}
	has(t, logs, "retentionInDays:14")
	assert.Regexp(t, `sqs:ReceiveMessage[^}]*:worker-jobs`, access)
	assert.Regexp(t, `sqs:SendMessage[^}]*:worker-failures`, access)
	has(t, askQuery(t, "iam", "ListRoleTags&RoleName="+role), "<Value>shop<")
	has(t, ask(t, "lambda", "GET", "/2021-10-31/functions/"+name+"/url", ""), "AWS_IAM")
	has(t, ask(t, "lambda", "GET", "/2015-03-31/functions/"+name+"/policy", ""), "arn:aws:s3:::uploads")
}

func checkNetwork(t *testing.T, vpc string, isComplete bool) {
	describe := func(what, filter, value string) string {
		return askQuery(t, "ec2", "Describe"+what+"&Version=2016-11-15&Filter.1.Name="+filter+"&Filter.1.Value.1="+value)
	}
	name := map[bool]string{false: "main", true: "shop"}[isComplete]
	subnet := func(key string) string {
		return find(t, describe("Subnets", "tag:Name", name+"-"+key), `<subnetId>([^<]+)`)
	}
	routes := func(key string) string { return describe("RouteTables", "association.subnet-id", subnet(key)) }
	gateway := find(t, describe("InternetGateways", "attachment.vpc-id", vpc), `<internetGatewayId>([^<]+)`)
	has(t, routes("public-us-east-1b"), "0.0.0.0/0", gateway)
	natZone := map[bool]string{false: "us-east-1b", true: "us-east-1a"}[isComplete]
	nat := find(t, describe("NatGateways", "subnet-id", subnet("public-"+natZone)), `<natGatewayId>([^<]+)`)
	has(t, routes("private-us-east-1b"), "0.0.0.0/0", nat)
	assert.NotContains(t, routes("private-us-east-1b"), gateway)
	assert.NotContains(t, describe("SecurityGroups", "vpc-id", vpc), "ipProtocol")
	if isComplete {
		assert.NotContains(t, routes("database-us-east-1a"), "0.0.0.0/0")
		has(t, routes("private-us-east-1a"), "192.168.0.0/16", "vgw-")
		has(t, describe("FlowLogs", "resource-id", vpc), "vpc-flow-log-")
	}
}

func checkLoadBalancer(t *testing.T, arn string, isComplete bool) {
	describe := func(query string) string {
		return askQuery(t, "elasticloadbalancing", "Describe"+query+"&Version=2015-12-01")
	}
	balancer := describe("LoadBalancers&LoadBalancerArns.member.1=" + arn)
	has(t, balancer, "<Scheme>internal<")
	rules := askQuery(t, "ec2", "DescribeSecurityGroups&Version=2016-11-15&GroupId.1="+find(t, balancer, `(sg-\w+)`))
	has(t, rules, "<fromPort>443<", "10.0.0.0/16")
	assert.NotContains(t, rules, "0.0.0.0/0")
	listeners := describe("Listeners&LoadBalancerArn=" + arn)
	has(t, listeners, ">HTTPS<", "TLS13-1-2", ":targetgroup/")
	if isComplete {
		has(t, listeners, "HTTP_301")
		has(t, rules, "<fromPort>80<", "192.168.0.0/16")
	}
}
