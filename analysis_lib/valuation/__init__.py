"""Valuing homes, with intervals, comparables and assessors' statistics."""
