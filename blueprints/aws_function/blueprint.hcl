share   = ["tags"]
example = { handler = "index.handler", runtime = "python3.13", s3_bucket = "artifacts", s3_key = "worker.zip" }

# Each output slows every plan, so members that are only wiring have none.
outputs = [
  "id", "arn", "invoke_arn", "qualified_arn", "version", "aliases", "event_sources", "execution_role", "logs",
  "own_layers", "url",
]

defaults = {
  "execution_role.trusted_services" = ["lambda.amazonaws.com"]
  "logging_config.log_format"       = "Text"
  "invokers.action"                 = "lambda:InvokeFunction"
  # A URL takes only signed requests, unless the caller opens it.
  "url.authorization_type" = "AWS_IAM"
}

input "statements" {
  from        = "execution_role.statements"
  description = "What the function's code may do."
}

input "log_days" {
  from        = "logs.retention_in_days"
  default     = 90
  description = "How long logs are kept. `0` keeps them for ever."
}

input "event_sources.qualifier" {
  type        = string
  default     = null
  description = "The alias or version that gets the events."
}
