"""A comparison as one HTML page that needs no network."""

import jinja2
from plotly.offline import get_plotlyjs

from iternlu.experiments.layout import grids
from iternlu.experiments.plots import plots
from iternlu.experiments.summary import Comparison


def as_html(comparison: Comparison) -> str:
    loader = jinja2.PackageLoader(__package__, ".")
    template = jinja2.Environment(loader=loader, autoescape=True).get_template("page.html")
    figures = [(plot.title, plot.figure.to_plotly_json()) for plot in plots(comparison.tables)]
    return template.render(
        title=comparison.title, grids=grids(comparison), figures=figures, plotly=get_plotlyjs()
    )
