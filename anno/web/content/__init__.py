"""The pages of packs, series and cards."""
