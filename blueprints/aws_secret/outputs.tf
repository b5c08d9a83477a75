output "name" {
  description = "The secret's name."
  value       = aws_secretsmanager_secret.this.name
}
