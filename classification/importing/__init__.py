"""Reading the files that users load: tables, examples and policy configs."""
