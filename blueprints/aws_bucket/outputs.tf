output "name" {
  description = "The bucket's name."
  value       = aws_s3_bucket.this.bucket
}

# Services check the policy when they are pointed at a bucket. `name` cannot wait for it, since statements may read that.
output "log_destination" {
  description = "The bucket's name, once `log_services` may write to it."
  value       = aws_s3_bucket.this.bucket
  depends_on  = [aws_s3_bucket_policy.policy]
}
