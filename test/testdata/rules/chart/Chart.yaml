apiVersion: v2
name: example
version: 1.2.3
