"""What the project's Kubeflow components and pipelines build on."""
