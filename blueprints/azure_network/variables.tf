variable "existing_ids" {
  description = "The ids of groups, tables and gateways that were made elsewhere, by keys that subnets can name."
  type        = map(string)
  default     = {}
  nullable    = false
}
