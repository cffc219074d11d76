"""The collision solver. It knows nothing of components.

Each dynamic body first slides along the solids alone (`slide`), and then the pairs that met are separated
(`pairs`), but for those that lean on each other under gravity (`heaps`). A solid is any obstacle that is not
a dynamic body.
"""
