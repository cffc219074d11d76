"""The world, its columns, its events and its clock."""
