package main

import (
	"context"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// The calls that need only an empty answer.

func (*provider) GetResourceIdentitySchemas(context.Context, *proto.GetResourceIdentitySchemasRequest) (*proto.GetResourceIdentitySchemasResponse, error) {
	return &proto.GetResourceIdentitySchemasResponse{}, nil
}

func (*provider) ValidateProviderConfig(context.Context, *proto.ValidateProviderConfigRequest) (*proto.ValidateProviderConfigResponse, error) {
	return &proto.ValidateProviderConfigResponse{}, nil
}

func (*provider) ConfigureProvider(context.Context, *proto.ConfigureProviderRequest) (*proto.ConfigureProviderResponse, error) {
	return &proto.ConfigureProviderResponse{}, nil
}

func (*provider) StopProvider(context.Context, *proto.StopProviderRequest) (*proto.StopProviderResponse, error) {
	return &proto.StopProviderResponse{}, nil
}

func (*provider) GetFunctions(context.Context, *proto.GetFunctionsRequest) (*proto.GetFunctionsResponse, error) {
	return &proto.GetFunctionsResponse{}, nil
}

func (*provider) ValidateResourceConfig(context.Context, *proto.ValidateResourceConfigRequest) (*proto.ValidateResourceConfigResponse, error) {
	return &proto.ValidateResourceConfigResponse{}, nil
}

func (*provider) ValidateDataResourceConfig(context.Context, *proto.ValidateDataResourceConfigRequest) (*proto.ValidateDataResourceConfigResponse, error) {
	return &proto.ValidateDataResourceConfigResponse{}, nil
}

func (*provider) ValidateEphemeralResourceConfig(context.Context, *proto.ValidateEphemeralResourceConfigRequest) (*proto.ValidateEphemeralResourceConfigResponse, error) {
	return &proto.ValidateEphemeralResourceConfigResponse{}, nil
}

func (*provider) CloseEphemeralResource(context.Context, *proto.CloseEphemeralResourceRequest) (*proto.CloseEphemeralResourceResponse, error) {
	return &proto.CloseEphemeralResourceResponse{}, nil
}
