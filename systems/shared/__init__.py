"""What several systems compute from the same components. Nothing here is a system."""
