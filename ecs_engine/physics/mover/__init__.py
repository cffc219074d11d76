"""The character mover: stairs, ceiling corners, walls and ladders, built on the solver's slide."""
