"""A k-d tree of points, for finding the nearest and those within a radius, however the points are spread.

Nodes are numbered from 1, and the children of node n are 2n and 2n + 1. Each holds a run of the sorted sites.
Results are ordered by distance and then by `key`, so none depends on the tree's depth or the sites' order.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import Floats, Ints, Record, helper, inline, kernel
from ecs_engine.geometry.vectors import Vector

ROOT = 1
LEAF_SIZE = 12
SEARCHES_PER_LEAF = 8
"""With fewer, splitting costs more than it saves."""


class Node(Record):
    """The bounds of the sites from `start` up to `stop`, and the lowest of their keys."""

    low_x: float
    low_y: float
    low_z: float
    high_x: float
    high_y: float
    high_z: float
    start: int
    stop: int
    lowest_key: int


Nodes = Annotated[Array, Node]


class Tree(NamedTuple):
    sites: Floats
    """(n, 3). Building reorders these and their keys."""
    keys: Ints
    nodes: Nodes
    stack: Ints
    """Scratch space for the nodes that a search has yet to visit."""


class Search(NamedTuple):
    points: Floats
    """(n, 3)."""
    skipped: Ints
    """A key for each point, which it never finds."""
    radii: Floats


class Found(NamedTuple):
    """The index of a point, that of a site near it, and the square of the distance between them."""

    point: Ints
    site: Ints
    squared: Floats


def build_tree(sites: Array, keys: Array, searches: int) -> Tree:
    """A tree no deeper than repays so many searches. One search gets a plain list."""
    leaves = max(min(len(keys) // LEAF_SIZE, searches // SEARCHES_PER_LEAF), 1)
    levels = leaves.bit_length()
    tree = Tree(sites, keys, Node.zeros(1 << levels), np.empty(levels + 1, np.int64))
    tree.nodes["stop"][ROOT] = len(keys)
    if len(keys):
        _build(tree)
    return tree


@kernel
def _build(tree: Tree) -> None:
    nodes = tree.nodes
    for index in range(ROOT, len(nodes)):
        node = nodes[index]
        _fit(tree, node)
        if 2 * index < len(nodes):
            x, y, z = node.high_x - node.low_x, node.high_y - node.low_y, node.high_z - node.low_z
            middle: int = (node.start + node.stop) // 2
            _select(tree, node.start, node.stop - 1, middle, 0 if x >= max(y, z) else 1 if y >= z else 2)
            nodes[2 * index].start, nodes[2 * index].stop = node.start, middle
            nodes[2 * index + 1].start, nodes[2 * index + 1].stop = middle, node.stop


@inline
def _fit(tree: Tree, node: Node) -> None:
    node.low_x = node.low_y = node.low_z = math.inf
    node.high_x = node.high_y = node.high_z = -math.inf
    node.lowest_key = tree.keys[node.start]
    for site in range(node.start, node.stop):
        x, y, z = tree.sites[site, 0], tree.sites[site, 1], tree.sites[site, 2]
        node.low_x, node.low_y, node.low_z = min(node.low_x, x), min(node.low_y, y), min(node.low_z, z)
        node.high_x, node.high_y, node.high_z = max(node.high_x, x), max(node.high_y, y), max(node.high_z, z)
        node.lowest_key = min(node.lowest_key, tree.keys[site])


@helper
def _select(tree: Tree, first: int, last: int, middle: int, axis: int) -> None:
    """Hoare's quickselect: reorder the sites so that none before `middle` is above any from there on."""
    sites, keys = tree.sites, tree.keys
    while first < last:
        # At a scattered place, since a fixed one is slow on sites that were spawned in a pattern.
        pivot = sites[first + (first * 7919 + last * 104729) % (last - first + 1), axis]
        left: int = first
        right: int = last
        while left <= right:
            while sites[left, axis] < pivot:
                left += 1
            while sites[right, axis] > pivot:
                right -= 1
            if left <= right:
                keys[left], keys[right] = keys[right], keys[left]
                for each in range(3):
                    sites[left, each], sites[right, each] = sites[right, each], sites[left, each]
                left, right = left + 1, right - 1
        if right < middle:
            first = left
        if middle < left:
            last = right


@kernel
def find_nearest(tree: Tree, search: Search, found: Found) -> None:
    """Give each point its nearest site, or -1."""
    nodes, keys, stack = tree.nodes, tree.keys, tree.stack
    for index in range(len(search.points)):
        point: Vector = search.points[index, 0], search.points[index, 1], search.points[index, 2]
        least: float = search.radii[index] * search.radii[index]
        best: int = -1
        top: int = 0
        stack[top] = ROOT
        while top >= 0:
            at: int = stack[top]
            top -= 1
            node = nodes[at]
            gap = _squared_gap(node, point)
            if gap > least or (gap == least and best >= 0 and node.lowest_key >= keys[best]):
                continue
            if 2 * at < len(nodes):
                nearer = _nearer_child(nodes, at, point)
                stack[top + 1], stack[top + 2] = nearer ^ 1, nearer
                top += 2
                continue
            for site in range(node.start, node.stop):
                squared = _squared_distance(tree.sites, site, point)
                better = squared < least or (squared == least and (best < 0 or keys[site] < keys[best]))
                if better and keys[site] != search.skipped[index]:
                    best, least = site, squared
        found.point[index], found.site[index], found.squared[index] = index, best, least


@kernel
def find_within(tree: Tree, search: Search, found: Found) -> int:
    """List the sites within each point's radius, unsorted. Returns how many, even if they did not all fit."""
    nodes, stack, count = tree.nodes, tree.stack, 0
    for index in range(len(search.points)):
        point: Vector = search.points[index, 0], search.points[index, 1], search.points[index, 2]
        most: float = search.radii[index] * search.radii[index]
        top: int = 0
        stack[top] = ROOT
        while top >= 0:
            at: int = stack[top]
            top -= 1
            node = nodes[at]
            if _squared_gap(node, point) > most:
                continue
            if 2 * at < len(nodes):
                stack[top + 1], stack[top + 2] = 2 * at, 2 * at + 1
                top += 2
                continue
            for site in range(node.start, node.stop):
                squared = _squared_distance(tree.sites, site, point)
                if squared <= most and tree.keys[site] != search.skipped[index]:
                    if count < len(found.site):
                        found.point[count], found.site[count], found.squared[count] = index, site, squared
                    count += 1
    return count


def new_found(count: int) -> Found:
    return Found(np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count))


@inline
def _nearer_child(nodes: Nodes, at: int, point: Vector) -> int:
    left, right = nodes[2 * at], nodes[2 * at + 1]
    left_gap, right_gap = _squared_gap(left, point), _squared_gap(right, point)
    is_right = right_gap < left_gap or (right_gap == left_gap and right.lowest_key < left.lowest_key)
    return 2 * at + int(is_right)


@inline
def _squared_gap(node: Node, point: Vector) -> float:
    x: float = max(node.low_x - point[0], point[0] - node.high_x, 0.0)
    y: float = max(node.low_y - point[1], point[1] - node.high_y, 0.0)
    z: float = max(node.low_z - point[2], point[2] - node.high_z, 0.0)
    return x * x + y * y + z * z


@inline
def _squared_distance(sites: Floats, site: int, point: Vector) -> float:
    x: float = sites[site, 0] - point[0]
    y: float = sites[site, 1] - point[1]
    z: float = sites[site, 2] - point[2]
    return x * x + y * y + z * z
