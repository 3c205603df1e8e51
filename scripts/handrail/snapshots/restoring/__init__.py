"""Find a record, and put back what it holds."""
