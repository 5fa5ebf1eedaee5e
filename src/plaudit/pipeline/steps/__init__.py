"""The function of each stage. Each reads directories and writes its outputs atomically."""
