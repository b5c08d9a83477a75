output "name" {
  description = "The function's name."
  value       = aws_lambda_function.this.function_name
}

output "role_arn" {
  description = "The ARN of the function's role."
  value       = aws_lambda_function.this.role

  # Here and not on the function, whose ARN a statement may read.
  precondition {
    condition     = var.create_role || length(var.statements) == 0
    error_message = "statements go into the module's own role. With create_role = false, add them to yours."
  }
}
