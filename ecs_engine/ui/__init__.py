"""What drawing text and pointing at it have in common."""
