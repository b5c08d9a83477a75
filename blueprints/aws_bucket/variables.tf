variable "tls_only" {
  description = "Whether the policy denies requests that do not use TLS. A website endpoint needs `false`."
  type        = bool
  default     = true
  nullable    = false
}

variable "manage_public_access" {
  description = "Whether the module manages the public access block. To open the bucket, set `public_access` instead."
  type        = bool
  default     = true
  nullable    = false
}

variable "manage_encryption" {
  description = "Whether the module sets the default encryption. If not, S3 uses its own keys, whatever `kms_key_id` says."
  type        = bool
  default     = true
  nullable    = false
}

variable "log_services" {
  description = "Service principals that may deliver this account's logs here, such as `logging.s3.amazonaws.com`."
  type        = set(string)
  default     = []
  nullable    = false
}
