"""Signing in, a teacher's first screen, and their account."""
