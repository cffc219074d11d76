"""Pure geometry. Nothing here knows of entities."""
