"""What any model needs in order to run: loading, devices, kernels, workers and the cache."""
