# Defaults turned off, other kinds, and values that are unknown until the apply.

resource "terraform_data" "later" {}

locals {
  unknown = terraform_data.later.id
}

module "bucket" {
  source               = "../modules/aws_bucket"
  tls_only             = false
  manage_public_access = false
  manage_encryption    = false
}

module "bucket_json" {
  source     = "../modules/aws_bucket"
  tls_only   = false
  policy     = { json = local.unknown }
  kms_key_id = local.unknown
  region     = "eu-west-1"
}

module "queue" {
  source                  = "../modules/aws_queue"
  name                    = "q"
  tls_only                = false
  sqs_managed_sse_enabled = false
  dead_letter             = {}
  reserve_dead_letter     = false
}

module "topic" {
  source     = "../modules/aws_topic"
  tls_only   = false
  create_key = false
}

module "signing_key" {
  source                   = "../modules/aws_key"
  key_usage                = "SIGN_VERIFY"
  customer_master_key_spec = "ECC_NIST_P256"
}

module "table" {
  source    = "../modules/aws_table"
  name      = "ttt"
  hash_key  = "id"
  attribute = [{ name = "id", type = "S" }]
  tls_only  = false
}

module "function" {
  source           = "../modules/aws_function"
  function_name    = "f"
  image_uri        = "example/f:1"
  create_role      = false
  role             = local.unknown
  create_log_group = false
}

module "self_invoking" {
  source             = "../modules/aws_function"
  function_name      = "f"
  image_uri          = "example/f:1"
  region             = "eu-west-1"
  vpc_config         = { subnet_ids = [local.unknown], security_group_ids = [local.unknown] }
  dead_letter_config = { target_arn = local.unknown }
  statements         = [{ actions = ["lambda:InvokeFunction"], resources = [module.self_invoking.arn] }]
}

module "network_balancer" {
  source             = "../modules/aws_load_balancer"
  vpc_id             = "vpc-1"
  subnets            = ["subnet-1"]
  load_balancer_type = "network"
  clients            = { vpc = local.unknown }
  listeners          = { dns = { protocol = "TCP_UDP", port = 53, target_group = "dns" } }
  target_groups      = { dns = { protocol = "TCP_UDP", port = 53 } }
}

module "gateway_balancer" {
  source             = "../modules/aws_load_balancer"
  vpc_id             = "vpc-1"
  subnets            = ["subnet-1"]
  load_balancer_type = "gateway"
  listeners          = { all = { target_group = "all" } }
  target_groups      = { all = { protocol = "GENEVE", port = 6081 } }
}

module "network" {
  source                        = "../modules/aws_network"
  name                          = "n"
  cidr_block                    = "10.0.0.0/16"
  zones                         = ["us-east-1a"]
  manage_default_security_group = false
  nat_allocation_ids            = { us-east-1a = local.unknown }
  subnets = {
    public  = { cidr_blocks = [local.unknown], route = "internet" }
    private = { cidr_blocks = [local.unknown], route = "nat" }
  }
}
