"""The stage graph, its steps, and the runners that hand it to DVC, Kubeflow or this process."""
