"""What the page, the command line and the library all compute about a data set."""
