"""Preparing: courses, homework, rematches and decks."""
