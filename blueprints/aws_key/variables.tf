variable "administrators" {
  description = "ARNs of the roles that may manage the key."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "users" {
  description = "ARNs of the roles that may use the key, themselves or through an AWS service."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "account_access" {
  description = "Whether the account's IAM policies can still give access once the key has `administrators`, `users` or `statements`."
  type        = bool
  default     = true
  nullable    = false
}
