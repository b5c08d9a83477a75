# Each call sets something that could not work, or that would have no effect.

module "website" {
  source  = "../modules/aws_bucket"
  website = { index_document = { suffix = "index.html" } }
}

module "two_keys" {
  source            = "../modules/aws_topic"
  kms_master_key_id = "alias/mine"
}

module "untrusting" {
  source = "../modules/aws_role"

}

module "unwritten" {
  source           = "../modules/aws_secret"
  secret_string_wo = "dummy"
}

module "two_roles" {
  source        = "../modules/aws_function"
  function_name = "f"
  image_uri     = "example/f:1"
  role          = "arn:aws:iam::111122223333:role/mine"
}

module "lost_statements" {
  source        = "../modules/aws_function"
  function_name = "f"
  image_uri     = "example/f:1"
  create_role   = false
  role          = "arn:aws:iam::111122223333:role/mine"
  statements    = [{ actions = ["s3:*"], resources = ["*"] }]
}

module "lost_clients" {
  source                = "../modules/aws_load_balancer"
  vpc_id                = "vpc-1"
  subnets               = ["subnet-1"]
  create_security_group = false
  clients               = { all = "10.0.0.0/8" }
}

module "lost_range" {
  source     = "../modules/aws_network"
  name       = "n"
  cidr_block = "10.0.0.0/16"
  zones      = ["us-east-1a"]
  subnets    = { a = { cidr_blocks = ["10.0.0.0/24", "10.0.1.0/24"] } }
}

module "lost_route" {
  source     = "../modules/aws_network"
  name       = "n"
  cidr_block = "10.0.0.0/16"
  zones      = ["us-east-1a"]
  routes     = { hub = { tiers = ["privte"], destination_cidr_block = "10.9.0.0/16", transit_gateway_id = "tgw-1" } }
}

module "no_public_tier" {
  source     = "../modules/aws_network"
  name       = "n"
  cidr_block = "10.0.0.0/16"
  zones      = ["us-east-1a"]
  subnets    = { a = { cidr_blocks = ["10.0.0.0/24"], route = "nat" } }
}
