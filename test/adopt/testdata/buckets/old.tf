# Not encrypted, and only half closed.
resource "aws_s3_bucket" "old" {
  bucket = "data-old"
}

resource "aws_s3_bucket_public_access_block" "old" {
  bucket            = aws_s3_bucket.old.id
  block_public_acls = true
}

# The blueprint would give it another name.
resource "aws_s3_bucket" "misnamed" {
  bucket = "archive"
  tags   = { Owner = "data" }
}
