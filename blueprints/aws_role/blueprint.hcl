share   = ["tags", "path"]
open    = ["data.aws_iam_policy_document.trust", "data.aws_iam_policy_document.document"]
example = { trusted_services = ["ec2.amazonaws.com"] }

input "statements" {
  from        = "document.statement"
  description = "What the role may do. These statements become an inline policy."
}

input "trust_statements" {
  adds        = "trust.statement"
  description = "Further statements of the trust policy, such as one with an external id or for SAML."
}

input "assume_role_policy" { description = "A trust policy that you have as JSON. The module's statements are added to it." }
input "policies" { description = "Inline policies that you have as JSON, by name." }
