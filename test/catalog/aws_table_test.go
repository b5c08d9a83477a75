//go:build sweep

package catalog_test

import (
	"testing"

	"tfmodgen/test/rig"
)

func TestSweepTableAWS(t *testing.T) {
	_, mirrors := otherLibraries(t)
	moto := rig.StartMoto(t)
	env := moto.Env(t)
	env["TF_CLI_CONFIG_FILE"] = rig.Env(t, mirrors...)["TF_CLI_CONFIG_FILE"]
	aws := cloud{provider: "aws", env: env, settings: moto.Provider(), lone: `resource "aws_sqs_queue" "lone" {}`}
	compare(t, aws, awsComparisons)
}

const (
	tlsOnlyStatement = `{ tls = {
  effect     = "Deny"
  actions    = ["*"]
  principals = [{ type = "*", identifiers = ["*"] }]
  condition  = [{ test = "Bool", variable = "aws:SecureTransport", values = ["false"] }]
} }`
	otherAccount = `"arn:aws:iam::111122223333:root"`
	functionCode = `function_name = "NAME"
runtime = "python3.13"
handler = "index.handler"
`
	balancerPlace = `name = "NAME"
vpc_id = "vpc-0123456789abcdef0"
subnets = ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"]
`
	certificate = `certificate_arn = "arn:aws:acm:us-east-1:111122223333:certificate/1"`
	zones       = `["us-east-1a", "us-east-1b", "us-east-1c"]`
	publicCIDRs = `["10.0.0.0/24", "10.0.1.0/24", "10.0.2.0/24"]`
	ownCIDRs    = `["10.0.4.0/24", "10.0.5.0/24", "10.0.6.0/24"]`
)

var awsComparisons = []comparison{
	{
		blueprint: "aws_bucket", siblings: []string{"aws_directory_bucket"}, module: "terraform-aws-s3-bucket",
		ours: calls{bare: `bucket = "NAME"`, everyday: `bucket = "NAME"
versioning = {}`},
		theirs: calls{bare: `bucket = "NAME"`, everyday: `bucket = "NAME"
versioning = { enabled = true }
attach_deny_insecure_transport_policy = true
server_side_encryption_configuration = { rule = { apply_server_side_encryption_by_default = { sse_algorithm = "aws:kms" } } }`},
	},
	{
		blueprint: "aws_queue", module: "terraform-aws-sqs",
		ours: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
dead_letter = {}`},
		theirs: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
create_dlq = true
create_queue_policy = true
create_dlq_queue_policy = true
queue_policy_statements = ` + tlsOnlyStatement + `
dlq_queue_policy_statements = ` + tlsOnlyStatement},
	},
	{
		blueprint: "aws_topic", module: "terraform-aws-sns",
		ours: calls{bare: `name = "NAME"`, everyday: `name = "NAME"`},
		theirs: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
kms_master_key_id = aws_kms_key.NAME.arn
topic_policy_statements = ` + tlsOnlyStatement, beside: `
resource "aws_kms_key" "NAME" { enable_key_rotation = true }`},
	},
	{
		blueprint: "aws_key", siblings: []string{"aws_imported_key"}, module: "terraform-aws-kms",
		ours: calls{everyday: `aliases = { NAME = {} }
users = [` + otherAccount + `]`},
		theirs: calls{everyday: `aliases = ["NAME"]
key_users = [` + otherAccount + `]`},
	},
	{
		blueprint: "aws_role", module: "terraform-aws-iam/modules/iam-role",
		ours: calls{bare: `trusted_services = ["ec2.amazonaws.com"]`, everyday: `name = "NAME"
trusted_services = ["ec2.amazonaws.com"]
statements = [{ actions = ["s3:GetObject"], resources = ["arn:aws:s3:::reports/*"] }]`},
		theirs: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
trust_policy_permissions = { ec2 = {
  actions    = ["sts:AssumeRole"]
  principals = [{ type = "Service", identifiers = ["ec2.amazonaws.com"] }]
} }
create_inline_policy = true
inline_policy_permissions = { read = { actions = ["s3:GetObject"], resources = ["arn:aws:s3:::reports/*"] } }`},
	},
	{
		blueprint: "aws_repository", module: "terraform-aws-ecr",
		ours: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
readers = [` + otherAccount + `]`},
		theirs: calls{bare: `repository_name = "NAME"`, everyday: `repository_name = "NAME"
repository_read_access_arns = [` + otherAccount + `]
create_lifecycle_policy = false`},
	},
	{
		blueprint: "aws_table", module: "terraform-aws-dynamodb-table",
		ours: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
hash_key = "id"
attribute = [{ name = "id", type = "S" }]`},
		theirs: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
hash_key = "id"
attributes = [{ name = "id", type = "S" }]
point_in_time_recovery_enabled = true
resource_policy = jsonencode({ Version = "2012-10-17", Statement = [{
  Effect = "Deny", Principal = "*", Action = "dynamodb:*", Resource = "__DYNAMODB_TABLE_ARN__"
  Condition = { Bool = { "aws:SecureTransport" = "false" } }
}] })`},
	},
	{
		blueprint: "aws_secret", module: "terraform-aws-secrets-manager",
		ours: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
secret_string_wo = "dummy"
value = { secret_string_wo_version = 1 }`},
		theirs: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
secret_string_wo = "dummy"
secret_string_wo_version = 1`},
	},
	{
		blueprint: "aws_function", module: "terraform-aws-lambda",
		ours: calls{bare: functionCode, everyday: functionCode + `s3_bucket = "artifacts"
s3_key = "NAME.zip"`},
		theirs: calls{bare: functionCode, everyday: functionCode + `create_package = false
s3_existing_package = { bucket = "artifacts", key = "NAME.zip" }`},
	},
	{
		blueprint: "aws_network", module: "terraform-aws-vpc",
		ours: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
cidr_block = "10.0.0.0/16"
zones = ` + zones + `
subnets = {
  public  = { cidr_blocks = ` + publicCIDRs + `, route = "internet" }
  private = { cidr_blocks = ` + ownCIDRs + `, route = "nat" }
}`},
		theirs: calls{bare: `name = "NAME"`, everyday: `name = "NAME"
cidr = "10.0.0.0/16"
azs = ` + zones + `
public_subnets = ` + publicCIDRs + `
private_subnets = ` + ownCIDRs + `
enable_nat_gateway = true`},
	},
	{
		blueprint: "aws_load_balancer", module: "terraform-aws-alb",
		ours: calls{bare: balancerPlace, everyday: balancerPlace + `clients = { vpc = "10.0.0.0/16" }
egress = { vpc = { cidr_ipv4 = "10.0.0.0/16" } }
listeners = { https = { ` + certificate + `, target_group = "web" } }
target_groups = { web = { protocol = "HTTP", port = 8080, target_type = "ip" } }`},
		theirs: calls{bare: balancerPlace, everyday: balancerPlace + `internal = true
security_group_ingress_rules = { vpc = { from_port = 443, to_port = 443, ip_protocol = "tcp", cidr_ipv4 = "10.0.0.0/16" } }
security_group_egress_rules = { vpc = { ip_protocol = "-1", cidr_ipv4 = "10.0.0.0/16" } }
listeners = { https = { port = 443, protocol = "HTTPS", ` + certificate + `, forward = { target_group_key = "web" } } }
target_groups = { web = { protocol = "HTTP", port = 8080, target_type = "ip", create_attachment = false } }`},
	},
}
