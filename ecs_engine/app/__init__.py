"""The game loop, and all that ties worlds to a window, to devices and to the wall clock."""
