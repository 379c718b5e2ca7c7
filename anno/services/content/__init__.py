"""Packs, series and cards: reading, editing, copying and importing them."""
