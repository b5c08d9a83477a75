variable "vpc_id" {
  description = "The VPC of the security group and the target groups."
  type        = string
  nullable    = false
}

variable "clients" {
  description = "IPv4 and IPv6 ranges that may reach every listener, by a key of your choice."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "create_security_group" {
  description = "Whether the module makes a security group, beside any in `security_groups`."
  type        = bool
  default     = true
  nullable    = false
}
