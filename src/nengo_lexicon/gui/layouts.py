"""Where things go. Places are centres, and sizes are half-widths, as shares of what holds them."""

from collections import defaultdict
from typing import Any

import nengo
from nengo_gui.components import NetGraph

from nengo_lexicon.gui.scene import Scene

Box = tuple[float, float, float, float]

#: The share of the page's height that the diagram has, at its top.
_STRIP = 0.235
#: The most that can be read in it.
_COLUMNS, _ROWS = 8, 3
#: How wide a column is that holds a network; one that is open at first is wider still.
_NETWORK_WIDTH = 1.5


def first_page(name: str, scene: Scene) -> list[str]:
    """The lines of a ``.cfg`` file: controls, the answer and rasters, under the diagram."""
    boxes = {"controls": (0.5, 0.325, 0.49, 0.08), "answer": (0.5, 0.585, 0.49, 0.18)}
    for i, stage in enumerate(scene.rasters):
        boxes[stage] = (i + 0.5) / len(scene.rasters), 0.885, 0.49 / len(scene.rasters), 0.11
    lines = []
    for i, (view, box) in enumerate(boxes.items()):
        lines.append(f"_viz_scene_{i} = {name}.view({view!r})")
        values = dict(zip(("x", "y", "width", "height"), box, strict=True))
        values["label_visible"] = view in scene.rasters
        lines += [f"_viz_config[_viz_scene_{i}].{key} = {v!r}" for key, v in values.items()]
    return lines


def opened_at_first(model: nengo.Network) -> list[nengo.Network]:
    """The whole models that a script holds, as opposed to single stages, if they fit the strip."""
    grids = {part: columns(part, model) for part in model.networks if hasattr(part, "ports")}
    return [p for p, g in grids.items() if len(g) <= _COLUMNS and max(map(len, g)) <= _ROWS]


def columns(network: nengo.Network, model: nengo.Network) -> list[list[Any]]:
    """The parts of `network` from left to right, each after those that feed it."""
    parts = [*network.nodes, *network.ensembles, *network.networks]
    owner = {part: part for part in parts}
    for part in network.networks:
        owner |= dict.fromkeys([*part.all_nodes, *part.all_ensembles], part)
    feeds: dict[Any, dict[Any, None]] = defaultdict(dict)
    entries = []
    for link in model.all_connections:
        pre = owner.get(NetGraph.connection_pre_obj(link))
        post = owner.get(NetGraph.connection_post_obj(link))
        if post is None or pre is post or _is_lesion(link):
            continue
        if pre is None:
            entries.append(post)
        else:
            feeds[pre][post] = None

    # In the reverse of the order in which a search finishes, only feedback runs backwards.
    seen, finished = set(), []

    def visit(part: Any) -> None:
        if part not in seen:
            seen.add(part)
            for later in feeds[part]:
                visit(later)
            finished.append(part)

    fed = {post for posts in feeds.values() for post in posts}
    for part in *(p for p in parts if p not in fed), *entries, *parts:
        visit(part)
    depth, done = dict.fromkeys(parts, 0), set()
    for part in reversed(finished):
        done.add(part)
        for later in feeds[part].keys() - done:
            depth[later] = max(depth[later], depth[part] + 1)
    for part in feeds.keys() - fed:  # What nothing here feeds goes just before what it feeds.
        depth[part] = min((depth[later] - 1 for later in feeds[part]), default=0)
    return [[p for p in parts if depth[p] == d] for d in sorted(set(depth.values()))]


def _is_lesion(link: nengo.Connection) -> bool:
    return link.pre_obj.size_in == 0 and isinstance(link.post_obj, nengo.ensemble.Neurons)


def arrange(
    network: nengo.Network, model: nengo.Network, aspect: float, strip: bool
) -> dict[Any, Box]:
    """A box for each part of `network`; with `strip`, along the top of the page.

    `aspect` is the network's share of the page's width over its share of the height.
    """
    opened = opened_at_first(model) if strip else []

    def width(part: Any) -> float:
        if part in opened:
            return _NETWORK_WIDTH * len(columns(part, model))
        return _NETWORK_WIDTH if isinstance(part, nengo.Network) else 1.0

    grid, boxes, left = columns(network, model), {}, 0.0
    widths = [max(map(width, column)) for column in grid]
    tall = _STRIP if strip else 1.0
    for i, (column, share) in enumerate(zip(grid, widths, strict=True)):
        share /= sum(widths)
        for j, part in enumerate(column):
            # A zigzag keeps long labels, and connections that skip a column, clear of the rest.
            y = (j + 0.42 + 0.1 * (-1) ** i * (len(grid) > 1)) / len(column)
            # No taller than it is wide, so that it can fill the window when it is opened.
            size = 0.3 * share, min(0.3 * share * aspect / tall, 0.25 / len(column))
            if part in opened:
                y, size = 0.46, (0.48 * share, 0.43)
            elif strip and hasattr(part, "ports"):  # Its shape is kept when it fills the window.
                y, size = 0.46, (0.09, 0.4)
            boxes[part] = left + share / 2, y * tall, size[0], size[1] * tall
        left += share
    return boxes
