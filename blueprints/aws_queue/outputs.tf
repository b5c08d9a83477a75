output "name" {
  description = "The queue's name."
  value       = aws_sqs_queue.this.name
}
