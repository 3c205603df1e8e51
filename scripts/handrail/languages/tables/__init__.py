"""A `Table` for each language that code/ follows."""
