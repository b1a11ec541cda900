"""Executing notebooks and building the book."""
