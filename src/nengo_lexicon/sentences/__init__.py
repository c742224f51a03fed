"""Sentences at scale: the compiled tree kernel, similarity and search."""
