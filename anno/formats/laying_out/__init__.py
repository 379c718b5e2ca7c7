"""The second step: sheets and lines become a Source, whose grids a teacher can mend."""
