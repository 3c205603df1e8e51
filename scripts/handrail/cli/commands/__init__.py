"""One module for each command. `cli/group.py` lists them."""
