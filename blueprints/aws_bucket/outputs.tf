output "name" {
  description = "The bucket's name."
  value       = aws_s3_bucket.this.bucket
}

# A service checks the policy when it is pointed at a bucket. `name` cannot wait for that, as statements may read it.
output "log_destination" {
  description = "The bucket's name, once `log_services` may write to it."
  value       = aws_s3_bucket.this.bucket
  depends_on  = [aws_s3_bucket_policy.policy]
}
