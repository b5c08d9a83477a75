variable "name" {
  description = "The network's name, with which the names of its parts start."
  type        = string
  nullable    = false
}

variable "zones" {
  description = "Names or ids of availability zones, in the order of each tier's `cidr_blocks`. Add new ones at the end."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "single_nat_gateway" {
  description = "Whether all zones share one NAT gateway. That is cheaper, and fails with the first zone."
  type        = bool
  default     = false
  nullable    = false
}

variable "nat_tier" {
  description = "The tier that holds the NAT gateways, if several have `route = \"internet\"`."
  type        = string
  default     = null
}

variable "nat_allocation_ids" {
  description = "Elastic IPs that you have already, for the NAT gateways, by zone."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "manage_default_security_group" {
  description = "Whether the default security group has only the rules in `default_security_group`."
  type        = bool
  default     = true
  nullable    = false
}
