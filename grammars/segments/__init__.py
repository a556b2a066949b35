"""Segments, their features, and words made of them."""

from phonolearn.grammars.segments.chart import Chart, Features, format_features
from phonolearn.grammars.segments.charts import arpabet, choose_chart, read_chart
from phonolearn.grammars.segments.segmenter import Segmented, Style, segment

__all__ = [
    "Chart",
    "Features",
    "Segmented",
    "Style",
    "arpabet",
    "choose_chart",
    "format_features",
    "read_chart",
    "segment",
]
