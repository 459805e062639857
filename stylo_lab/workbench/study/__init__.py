"""What a study keeps in its folder, and the only code that writes there."""
