variable "pod_security" {
  description = "The Pod Security Standard that pods must meet: `restricted`, `baseline`, or `privileged` for no limits."
  type        = string
  default     = "restricted"
  nullable    = false
}

variable "isolate" {
  description = "Whether pods can talk only to each other, to the cluster's DNS, and as the other inputs allow."
  type        = bool
  default     = true
  nullable    = false
}

variable "ingress_from" {
  description = "The namespaces whose pods may connect to this one's, such as that of the ingress controller."
  type        = list(string)
  default     = []
  nullable    = false
}
