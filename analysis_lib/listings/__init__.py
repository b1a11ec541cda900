"""The registry of data sets, and reading and cleaning listings."""
