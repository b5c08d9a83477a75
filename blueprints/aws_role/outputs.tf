output "name" {
  description = "The role's name."
  value       = aws_iam_role.this.name
}
