variable "resource_id" {
  description = "The resource that is locked, shared, watched and connected."
  type        = string
  nullable    = false
}

variable "parts" {
  description = "The ids of things inside the resource, by the names that `on` takes."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "location" {
  description = "The location of the private endpoints."
  type        = string
  nullable    = false
}

variable "resource_group_name" {
  description = "The resource group of the private endpoints."
  type        = string
  nullable    = false
}

variable "tags" {
  description = "The tags of the private endpoints."
  type        = map(string)
  default     = null
}
