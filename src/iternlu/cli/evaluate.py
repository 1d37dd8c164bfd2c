from iternlu import api
from iternlu.cli import options
from iternlu.cli.scores import show_scores


def evaluate(
    model: options.ModelFolder,
    data: options.DataPaths,
    as_json: options.AsJson = False,
    by_label: options.ByLabel = False,
    predictions: options.Predictions = None,
    report: options.Report = None,
    encoding: options.Encoding = None,
    benchmarks: options.Benchmarks = None,
) -> None:
    """Score a model on labelled examples."""
    scores = api.evaluate(
        model,
        data,
        predictions=predictions,
        report=report,
        encoding=encoding,
        benchmarks=benchmarks,
    )
    show_scores(scores, as_json, by_label)
