"""What is particular to surveys: the layouts of their exports, their rows and columns, and their scales."""
