variable "readers" {
  description = "ARNs of the roles and accounts that may pull images."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "writers" {
  description = "ARNs of the roles and accounts that may pull and push images."
  type        = list(string)
  default     = []
  nullable    = false
}
