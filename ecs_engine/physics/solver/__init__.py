"""The narrow phase: sweeps bodies, stops them, and reports what they struck."""
