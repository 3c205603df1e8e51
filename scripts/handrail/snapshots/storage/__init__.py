"""What is kept on the disk for a project, and for how long."""
