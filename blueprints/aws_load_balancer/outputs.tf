output "name" {
  description = "The load balancer's name."
  value       = aws_lb.this.name
}
