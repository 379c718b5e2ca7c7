"""Scores, standings and reviews."""
