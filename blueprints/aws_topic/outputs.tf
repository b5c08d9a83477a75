output "name" {
  description = "The topic's name."
  value       = aws_sns_topic.this.name
}
