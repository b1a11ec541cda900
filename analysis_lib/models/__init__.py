"""The price models of the Spain and Victoria studies, and how they are scored."""
