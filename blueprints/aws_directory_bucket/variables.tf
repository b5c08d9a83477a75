variable "name" {
  description = "The bucket's name, without the suffix that S3 asks for."
  type        = string
  nullable    = false
}

variable "zone_id" {
  description = "The id of the bucket's zone, such as `use1-az4`."
  type        = string
  nullable    = false
}
