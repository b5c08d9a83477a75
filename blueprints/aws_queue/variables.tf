variable "tls_only" {
  description = "Whether the policies deny requests that do not use TLS."
  type        = bool
  default     = true
  nullable    = false
}

variable "max_receives" {
  description = "How often a message is received before it goes to the dead-letter queue."
  type        = number
  default     = 5
  nullable    = false
}

variable "reserve_dead_letter" {
  description = "Whether only this queue may use the dead-letter queue."
  type        = bool
  default     = true
  nullable    = false
}
