"""Motion, the broad phase, collision and sensors."""
