"""An entity-component-system framework for 2D and 2.5D games."""
