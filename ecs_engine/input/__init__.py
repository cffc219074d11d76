"""What the player is doing, as plain data. The app feeds it from devices, and tests by hand."""
