"""Preparing: courses, class lists, plans and homework."""
