variable "tls_only" {
  description = "Whether the policy denies publishing without TLS."
  type        = bool
  default     = true
  nullable    = false
}

variable "create_key" {
  description = "Whether the topic gets a KMS key of its own, which AWS bills monthly. If not, `kms_master_key_id` is its key."
  type        = bool
  default     = true
  nullable    = false
}
