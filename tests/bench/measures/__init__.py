"""Each gives the rows of one or more targets."""
