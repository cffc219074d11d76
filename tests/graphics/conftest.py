from tests.drawing import backend, stage

__all__ = ["backend", "stage"]
