"""One module for each panel of the full lab. Each has `slots(scene)`, or a card for one."""
