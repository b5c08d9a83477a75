variable "name" {
  description = "The name of the application, and of each of its objects."
  type        = string
}

variable "image" {
  description = "The image of the main container. Set this, or else `spec.template.spec.container.image`."
  type        = string
  default     = null
}

variable "namespace" {
  description = "The namespace of all its objects."
  type        = string
  default     = "default"
}

variable "labels" {
  description = "More labels for all its objects."
  type        = map(string)
  default     = {}
}

variable "replicas" {
  description = "How many pods run, if there is no `autoscaler`."
  type        = number
  default     = null
}

variable "port" {
  description = "The port that the container listens on. The service offers it as port 80."
  type        = number
  default     = 8080
}

variable "ports" {
  description = "More ports of the container, by name. The service offers each under the same name and number."
  type        = map(number)
  default     = {}
  nullable    = false
}

variable "env" {
  description = "Environment variables of the main container."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "resources" {
  description = "The processor and memory that the main container asks for, and may use."
  type        = object({ requests = optional(map(string)), limits = optional(map(string)) })
  default     = null
}

variable "health_path" {
  description = "A path on `port`. A pod gets traffic only while it answers there."
  type        = string
  default     = null
}

variable "harden" {
  description = "Whether the main container runs as non-root, with no capabilities, a read-only root and an empty /tmp. It does if `image` is set. A `security_context` in `spec` replaces this one."
  type        = bool
  default     = null
}
