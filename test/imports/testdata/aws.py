"""Makes everyday resources on the mock that AWS_ENDPOINT_URL names, and prints an import block for each."""
import json
import os

import boto3

# The test blanks it, and boto3 would look for a profile with no name.
os.environ.pop("AWS_PROFILE", None)


def client(service):
    return boto3.client(service, endpoint_url=os.environ["AWS_ENDPOINT_URL"], region_name="us-east-1")


def made(address, identifier):
    print(f'import {{\n  to = {address}\n  id = "{identifier}"\n}}\n')


def policy(**statement):
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})


iam = client("iam")
role = iam.create_role(
    RoleName="worker",
    AssumeRolePolicyDocument=policy(Action="sts:AssumeRole", Principal={"Service": "ec2.amazonaws.com"}),
    Tags=[{"Key": "Team", "Value": "data"}],
)["Role"]["Arn"]
made("aws_iam_role.worker", "worker")
read = iam.create_policy(PolicyName="read", PolicyDocument=policy(Action="s3:Get*", Resource="*"))["Policy"]["Arn"]
made("aws_iam_policy.read", read)
iam.attach_role_policy(RoleName="worker", PolicyArn=read)
made("aws_iam_role_policy_attachment.worker_read", "worker/" + read)

kms = client("kms")
# AWS fills in KeyUsage, and the mock does not.
key = kms.create_key(Description="Data", KeyUsage="ENCRYPT_DECRYPT")["KeyMetadata"]
made("aws_kms_key.data", key["KeyId"])
kms.create_alias(AliasName="alias/data", TargetKeyId=key["KeyId"])
made("aws_kms_alias.data", "alias/data")

s3 = client("s3")
s3.create_bucket(Bucket="acme-logs")
print('import {\n  to       = aws_s3_bucket.logs\n  identity = { bucket = "acme-logs" }\n}\n')
s3.put_bucket_versioning(Bucket="acme-logs", VersioningConfiguration={"Status": "Enabled"})
made("aws_s3_bucket_versioning.logs", "acme-logs")
blocked = ["BlockPublicAcls", "BlockPublicPolicy", "IgnorePublicAcls", "RestrictPublicBuckets"]
s3.put_public_access_block(Bucket="acme-logs", PublicAccessBlockConfiguration=dict.fromkeys(blocked, True))
made("aws_s3_bucket_public_access_block.logs", "acme-logs")
s3.put_bucket_policy(
    Bucket="acme-logs",
    Policy=policy(Action="s3:ListBucket", Principal={"AWS": role}, Resource="arn:aws:s3:::acme-logs"),
)
made("aws_s3_bucket_policy.logs", "acme-logs")

sqs = client("sqs")
sqs.create_queue(QueueName="jobs", Attributes={"VisibilityTimeout": "90"})
# The provider takes only a URL of this form. It sends it to the mock as an argument.
made("aws_sqs_queue.jobs", "https://sqs.us-east-1.amazonaws.com/123456789012/jobs")
topic = client("sns").create_topic(Name="events")["TopicArn"]
made("aws_sns_topic.events", topic)
made("aws_sns_topic_policy.events", topic)

client("dynamodb").create_table(
    TableName="orders",
    BillingMode="PAY_PER_REQUEST",
    KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
    AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
)
made("aws_dynamodb_table.orders", "orders")

logs = client("logs")
logs.create_log_group(logGroupName="/app/web")
logs.put_retention_policy(logGroupName="/app/web", retentionInDays=30)
made("aws_cloudwatch_log_group.web", "/app/web")

client("ecr").create_repository(repositoryName="web")
made("aws_ecr_repository.web", "web")

client("ssm").put_parameter(Name="/db/password", Type="SecureString", Value="hunter2-parameter")
made("aws_ssm_parameter.password", "/db/password")

made("aws_secretsmanager_secret.api", client("secretsmanager").create_secret(Name="api")["ARN"])

ec2 = client("ec2")
vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
made("aws_vpc.main", vpc)
subnet = ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.1.0/24", AvailabilityZone="us-east-1a")["Subnet"]["SubnetId"]
made("aws_subnet.public", subnet)
gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
made("aws_internet_gateway.main", gateway)
table = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway)
made("aws_route_table.public", table)
group = ec2.create_security_group(GroupName="web", Description="Web servers", VpcId=vpc)["GroupId"]
ec2.authorize_security_group_ingress(GroupId=group, IpProtocol="tcp", FromPort=443, ToPort=443, CidrIp="10.0.0.0/8")
made("aws_security_group.web", group)
image = ec2.describe_images(Owners=["amazon"])["Images"][0]["ImageId"]
instance = ec2.run_instances(
    ImageId=image, InstanceType="t3.micro", MinCount=1, MaxCount=1, SubnetId=subnet, SecurityGroupIds=[group]
)
made("aws_instance.web", instance["Instances"][0]["InstanceId"])

zone = client("route53").create_hosted_zone(
    Name="example.com", CallerReference="1", HostedZoneConfig={"Comment": "Public names"}
)
made("aws_route53_zone.public", zone["HostedZone"]["Id"].split("/")[-1])
