locals {
  trusted = {
    for type, identifiers in { Service = var.trusted_services, AWS = var.trusted_arns } :
    type => identifiers if length(identifiers) > 0
  }
  has_trust = (
    length(var.trusted_services) > 0 || length(var.trusted_arns) > 0 ||
    length(var.trusted_oidc) > 0 || length(var.trust_statements) > 0
  )
}

# The role trusts nobody and may do nothing, until the caller says who and what.
resource "aws_iam_role" "this" {
  assume_role_policy = local.has_trust ? data.aws_iam_policy_document.trust[0].json : var.assume_role_policy

  lifecycle {
    precondition {
      condition     = local.has_trust || var.assume_role_policy != null
      error_message = "Say who may assume the role: trusted_services, trusted_arns, trusted_oidc or trust_statements."
    }
  }
}

data "aws_iam_policy_document" "trust" {
  count                   = local.has_trust ? 1 : 0
  source_policy_documents = compact([var.assume_role_policy])

  dynamic "statement" {
    for_each = local.trusted
    content {
      actions = ["sts:AssumeRole"]
      principals {
        type        = statement.key
        identifiers = statement.value
      }
    }
  }

  # Both conditions matter: a provider such as GitHub signs tokens for all of its customers.
  dynamic "statement" {
    for_each = var.trusted_oidc
    content {
      actions = ["sts:AssumeRoleWithWebIdentity"]
      principals {
        type        = "Federated"
        identifiers = [statement.value.provider_arn]
      }
      condition {
        test     = "StringEquals"
        variable = "${replace(statement.value.provider_arn, "/^.*:oidc-provider//", "")}:aud"
        values   = statement.value.audiences
      }
      condition {
        test     = "StringLike"
        variable = "${replace(statement.value.provider_arn, "/^.*:oidc-provider//", "")}:sub"
        values   = statement.value.subjects
      }
    }
  }
}

data "aws_iam_policy_document" "document" {
  count = length(var.statements) > 0 ? 1 : 0
}

# An inline policy goes with its role, and cannot be attached to another by mistake.
resource "aws_iam_role_policy" "permissions" {
  count  = length(var.statements) > 0 ? 1 : 0
  role   = aws_iam_role.this.name
  name   = var.permissions.name_prefix != null ? null : coalesce(var.permissions.name, "permissions")
  policy = data.aws_iam_policy_document.document[0].json
}

resource "aws_iam_role_policy" "policies" {
  for_each = var.policies
  role     = aws_iam_role.this.name
  name     = each.value.name_prefix != null ? null : coalesce(each.value.name, each.key)
}

# A map and not a list, so that an ARN may be unknown until the apply.
resource "aws_iam_role_policy_attachment" "attachments" {
  for_each   = var.policy_arns
  role       = aws_iam_role.this.name
  policy_arn = each.value
}

resource "aws_iam_instance_profile" "instance_profile" {
  count = var.instance_profile == null ? 0 : 1
  role  = aws_iam_role.this.name
  name  = var.instance_profile.name_prefix != null ? null : coalesce(var.instance_profile.name, aws_iam_role.this.name)
}
