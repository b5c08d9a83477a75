variable "name" {
  description = "The name of the application, and of each of its objects."
  type        = string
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

variable "port" {
  description = "The port that the container listens on. The service offers it as port 80."
  type        = number
  default     = 8080
}
