"""What a user works in: widgets, the report, methods and code for a result, and the command line."""
