"""Pupils, their devices and their teams."""
