"""What undo reads of a repository. Nothing is written in it."""
