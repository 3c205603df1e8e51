"""What differs between two snapshots, and which of that is a loss."""
