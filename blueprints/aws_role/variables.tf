variable "trusted_services" {
  description = "Service principals that may assume the role, such as `ec2.amazonaws.com`."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "trusted_arns" {
  description = "ARNs of the roles, users and accounts that may assume the role."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "trusted_oidc" {
  description = "OIDC providers, such as GitHub Actions or an EKS cluster, and the subjects of theirs that may assume the role."
  type = list(object({
    provider_arn = string
    subjects     = list(string)
    audiences    = optional(list(string), ["sts.amazonaws.com"])
  }))
  default  = []
  nullable = false
}

variable "policy_arns" {
  description = "Managed policies to attach, by a key of your choice."
  type        = map(string)
  default     = {}
  nullable    = false
}
