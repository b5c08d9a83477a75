# ECR always encrypts, and takes only TLS.
resource "aws_ecr_repository" "this" {
  image_scanning_configuration {}
}

locals {
  pull = ["ecr:BatchCheckLayerAvailability", "ecr:BatchGetImage", "ecr:DescribeImages", "ecr:GetDownloadUrlForLayer"]
  push = ["ecr:CompleteLayerUpload", "ecr:InitiateLayerUpload", "ecr:PutImage", "ecr:UploadLayerPart"]
  access = {
    Readers = { principals = var.readers, actions = local.pull }
    Writers = { principals = var.writers, actions = concat(local.pull, local.push) }
  }
  has_statements = length(var.readers) > 0 || length(var.writers) > 0 || length(var.statements) > 0
}

data "aws_iam_policy_document" "document" {
  count                   = local.has_statements ? 1 : 0
  source_policy_documents = var.policy[*].json

  dynamic "statement" {
    for_each = { for sid, access in local.access : sid => access if length(access.principals) > 0 }
    content {
      sid     = statement.key
      actions = statement.value.actions
      principals {
        type        = "AWS"
        identifiers = statement.value.principals
      }
    }
  }
}

resource "aws_ecr_repository_policy" "policy" {
  count      = local.has_statements || var.policy != null ? 1 : 0
  repository = aws_ecr_repository.this.name
  policy     = local.has_statements ? data.aws_iam_policy_document.document[0].json : var.policy.json
}

# No rule by default: an expired image cannot be brought back.
data "aws_ecr_lifecycle_policy_document" "rules" {
  count = length(var.lifecycle_rules) > 0 ? 1 : 0
}

resource "aws_ecr_lifecycle_policy" "lifecycle_policy" {
  count      = length(var.lifecycle_rules) > 0 || var.lifecycle_policy != null ? 1 : 0
  repository = aws_ecr_repository.this.name
  policy = (
    length(var.lifecycle_rules) > 0 ? data.aws_ecr_lifecycle_policy_document.rules[0].json : var.lifecycle_policy.json
  )

  lifecycle {
    precondition {
      condition     = length(var.lifecycle_rules) == 0 || var.lifecycle_policy == null
      error_message = "Set lifecycle_rules or lifecycle_policy, not both."
    }
  }
}

# A public repository for your releases, beside the private one. ECR Public exists only in us-east-1.
resource "aws_ecrpublic_repository" "public" {
  count           = var.public == null ? 0 : 1
  region          = "us-east-1"
  repository_name = coalesce(var.public.repository_name, aws_ecr_repository.this.name)
}

resource "aws_ecrpublic_repository_policy" "public_policy" {
  count           = var.public_policy == null ? 0 : 1
  region          = "us-east-1"
  repository_name = aws_ecrpublic_repository.public[0].repository_name
}
