"""The view of each tab of the full lab."""
