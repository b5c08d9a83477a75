package sample

import (
	"cmp"
	"regexp"
	"strings"
)

// Place is where an input stands.
type Place struct {
	// Type is the resource's, or that of a blueprint's primary. Its first word tells the provider.
	Type string
	// Parent is the name of the object around the input, or "".
	Parent, Name string
}

// accessPolicy and trustPolicy are spelled as jsonencode would, so that an example shows them as a call of it.
const (
	accessPolicy = `{"Statement":[{"Action":"s3:GetObject","Effect":"Allow","Resource":"arn:aws:s3:::example/*"}],` +
		`"Version":"2012-10-17"}`
	trustPolicy = `{"Statement":[{"Action":"sts:AssumeRole","Effect":"Allow",` +
		`"Principal":{"Service":"ec2.amazonaws.com"}}],"Version":"2012-10-17"}`
	awsID = "-0123456789abcdef0"
)

// vocabularies hold what one provider means by a common name. A key is the last words of PARENT_NAME,
// or the whole name after a "^".
var vocabularies = map[string]map[string]string{
	"aws": {
		"region": "us-east-1", "region_name": "us-east-1", "availability_zone": "us-east-1a",
		"instance_type": "t3.micro", "instance_class": "db.t3.micro", "ami": "ami" + awsID, "image_id": "ami" + awsID,
		"vpc_id": "vpc" + awsID, "subnet_id": "subnet" + awsID, "security_group_id": "sg" + awsID,
		"route_table_id": "rtb" + awsID, "instance_id": "i" + awsID, "volume_id": "vol" + awsID,
		"registry_id": account, "catalog_id": account,
		"^policy": accessPolicy, "policy_document": accessPolicy, "assume_role_policy": trustPolicy,
		"^runtime": "python3.13", "^handler": "index.handler", "schedule_expression": "rate(1 day)",
	},
	"azurerm": {
		"location": "westeurope", "vm_size": "Standard_B2s", "admin_username": "azureuser",
		"administrator_login": "azureuser", "^scope": resourceGroup, "resource_group_id": resourceGroup,

		"application_security_group_id": azureID("Network/applicationSecurityGroups"),
		"container_registry_id":         azureID("ContainerRegistry/registries"),
		"identity_id":                   azureID("ManagedIdentity/userAssignedIdentities"),
		"key_vault_id":                  azureID("KeyVault/vaults"),
		"log_analytics_workspace_id":    azureID("OperationalInsights/workspaces"),
		"nat_gateway_id":                azureID("Network/natGateways"),
		"network_interface_id":          azureID("Network/networkInterfaces"),
		"network_security_group_id":     azureID("Network/networkSecurityGroups"),
		"private_dns_zone_id":           azureID("Network/privateDnsZones"),
		"private_endpoint_id":           azureID("Network/privateEndpoints"),
		"public_ip_address_id":          azureID("Network/publicIPAddresses"),
		"public_ip_id":                  azureID("Network/publicIPAddresses"),
		"route_table_id":                azureID("Network/routeTables"),
		"storage_account_id":            azureID("Storage/storageAccounts"),
		"subnet_id":                     azureID("Network/virtualNetworks/example/subnets"),
		"virtual_network_id":            azureID("Network/virtualNetworks"),
	},
	"google": {
		"location": "us-central1", "region": "us-central1", "^zone": "us-central1-a", "machine_type": "e2-small",
		"project": "example-project", "project_id": "example-project", "^role": "roles/viewer",
		"service_account_email": "example@example-project.iam.gserviceaccount.com",
	},
	"kubernetes": {
		"^kind": "Deployment", "^api_version": "apps/v1", "^namespace": "default", "^schedule": "0 * * * *",
		"^verb": "get", "^resource": "pods", "^api_group": "apps", "^access_mode": "ReadWriteOnce",
		"^policy_type": "Ingress", "^path": "/", "subject_kind": "User",
		"namespace_name": "default", "service_account_name": "default",
	},
}

func azureID(collection string) string {
	return resourceGroup + "/providers/Microsoft." + collection + "/example"
}

// String gives a string that a person might write there.
func (p Place) String() string {
	provider, _, _ := strings.Cut(p.Type, "_")
	words := vocabularies[provider]
	for _, name := range []string{p.Name, Singular(p.Name)} {
		if text := cmp.Or(byEnding(words, p.Parent+"_"+name), words["^"+name]); text != "" {
			return text
		}
	}
	return String(p.Name)
}

// customary holds, for each provider, the names that its schemas call optional and its service does not,
// each with a name that must stand beside it.
var customary = map[string]map[string]string{
	"kubernetes": {"api_version": "kind", "container": "init_container", "image": "name"},
}

// IsCustomary reports whether a person would set the input whenever they write the object around it.
func (p Place) IsCustomary(hasSibling func(name string) bool) bool {
	provider, _, _ := strings.Cut(p.Type, "_")
	sibling := customary[provider][p.Name]
	return sibling != "" && hasSibling(sibling)
}

// NamesPrerequisite reports whether the input names something that must exist, and of which String knows one that does.
func (p Place) NamesPrerequisite() bool {
	return p.Name == "namespace" && strings.HasPrefix(p.Type, "kubernetes_")
}

var versionSuffix = regexp.MustCompile(`_v\d+$`)

// computedStrings are for attributes that other values are built from, such as the parts of an ARN.
var computedStrings = map[string]string{"partition": "aws", "dns_suffix": "amazonaws.com"}

// Attribute gives a string that a provider might compute for an attribute of a type.
func Attribute(typeName, name string) string {
	provider, thing, _ := strings.Cut(versionSuffix.ReplaceAllString(typeName, ""), "_")
	place := Place{Type: typeName, Name: name}
	switch {
	case name == "arn":
		return ARN(typeName)
	case provider == "azurerm" && strings.HasPrefix(name, "resource_") && strings.HasSuffix(name, "_id"):
		return anyAzureID
	case name == "self_link":
		collection := thing[strings.LastIndexByte(thing, '_')+1:] + "s"
		return "https://www.googleapis.com/compute/v1/projects/example-project/global/" + collection + "/example"
	case name == "json" && strings.HasSuffix(thing, "policy_document"):
		place.Name = "policy_document"
	case thing == "region" && (name == "id" || name == "name"):
		place.Name = thing
	case name == "id" || name == "name":
		place.Name = thing + "_" + name
		if text := byEnding(computedStrings, thing); text != "" {
			return text
		}
		// Azure's validators take the id of a resource apart.
		if name == "id" && provider == "azurerm" && !strings.HasPrefix(place.String(), "/") {
			return anyAzureID
		}
	}
	return cmp.Or(computedStrings[name], place.String())
}
