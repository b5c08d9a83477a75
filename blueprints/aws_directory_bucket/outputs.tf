output "name" {
  description = "The bucket's whole name."
  value       = aws_s3_directory_bucket.this.bucket
}
