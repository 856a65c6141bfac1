"""The components of an installed package, read in a worker from what the package ships."""
