"""An answer in words: its verdict, its evidence and its limits."""
