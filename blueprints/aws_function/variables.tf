variable "create_role" {
  description = "Whether the module makes the function's role. If not, set `role`."
  type        = bool
  default     = true
  nullable    = false
}

variable "create_log_group" {
  description = "Whether the module makes the function's log group."
  type        = bool
  default     = true
  nullable    = false
}
