"""Solves heaps: bodies that lean on each other under gravity.

Pushing such pairs apart after they have all moved does not converge, since a wedge turns a small push into a
large lift and the next layer does the same. So in a heap weight makes no overlap to begin with. From the
bottom up, each body slides along the others as if they were solids (`settle`). What overlap comes from
elsewhere is pushed out a little at a time and gives no speed (`push_out`), and restitution comes last
(`rebound`). A heap at rest is a fixed point of all three, so nothing has to be kept from step to step.
"""
