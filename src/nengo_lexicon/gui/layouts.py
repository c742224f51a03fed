"""Layouts for Nengo GUI: the network along the top, the answer in the middle, rasters below."""

from typing import Any

from nengo_lexicon.gui.panel import RASTER_ROWS, RASTER_SAMPLE, Panel


def layout(panel: Panel) -> str:
    """The text of a ``.cfg`` file. Places are centres, and sizes are half-widths, of the page."""
    lines = [
        "_viz_sim_control = nengo_gui.components.SimControl()",
        "_viz_config[_viz_sim_control].shown_time = 0.5",
        "_viz_config[_viz_sim_control].kept_time = 2.0",
    ]

    def configure(name: str, **values: Any) -> None:
        lines.extend(f"_viz_config[{name}].{key} = {value!r}" for key, value in values.items())

    def place(name: str, *box: float, **more: Any) -> None:
        x, y, width, height = (round(value, 4) for value in box)
        configure(name, pos=(x, y), size=(width, height), **more)

    def plot(code: str, x: float, y: float, width: float, height: float, **more: Any) -> None:
        name = f"_viz_{len(lines)}"
        lines.append(f"{name} = {code}")
        configure(name, x=round(x, 4), y=y, width=round(width, 4), height=height, **more)

    scene = panel.scene
    place("model", 0, 0, 1, 1, expanded=True, has_layout=True)
    place("model.panel.stimulus", 0.05, 0.14, 0.02, 0.03)
    place("model.panel.scene.network", 0.46, 0.14, 0.34, 0.115, expanded=True, has_layout=True)
    place("model.panel.display", 0.86, 0.14, 0.02, 0.03)
    place("model.panel.scores", 0.95, 0.14, 0.02, 0.03)
    for i, column in enumerate(scene.columns):
        for j in range(len(column)):
            x, y = (i + 0.5) / len(scene.columns), (j + 0.42) / len(column)
            size = 0.25 / len(scene.columns), min(0.14, 0.22 / len(column))
            place(f"model.panel.scene.columns[{i}][{j}]", x, y, *size)

    plot("model.view('query')", 0.25, 0.33, 0.23, 0.03, label_visible=False)
    plot(
        "nengo_gui.components.HTMLView(model.panel.display)",
        0.25,
        0.52,
        0.23,
        0.135,
        label_visible=False,
    )
    legend = [f"reference's no. {n}" for n in range(1, 6)] if panel.ranks else ["cosine"]
    scores = "nengo_gui.components.Value(model.panel.scores)"
    plot(
        scores,
        0.69,
        0.51,
        0.19,
        0.165,
        min_value=0,
        max_value=1,
        show_legend=True,
        legend_labels=legend,
    )
    names = [*scene.rasters, *["clean-up"] * panel.ranks]
    for i, name in enumerate(names):
        x, width = (i + 0.5) / len(names), 0.47 / len(names)
        rows = RASTER_SAMPLE if name == "squares" else RASTER_ROWS  # Few of those fire at once.
        plot(f"model.view({name!r})", x, 0.86, width, 0.13, n_neurons=rows)
    return "\n".join(lines) + "\n"
