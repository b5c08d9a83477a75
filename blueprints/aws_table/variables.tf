variable "tls_only" {
  description = "Whether the policy denies requests that do not use TLS."
  type        = bool
  default     = true
  nullable    = false
}
