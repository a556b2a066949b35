"""Reports: one HTML file for a result, whose figures and tables are also files for a paper."""

from phonolearn.scripts.reports.assembly import report
from phonolearn.scripts.reports.charts import bar_chart, line_chart, scatter_plot
from phonolearn.scripts.reports.figures import Figure
from phonolearn.scripts.reports.latex import latex_table
from phonolearn.scripts.reports.page import Report, Section

__all__ = [
    "Figure",
    "Report",
    "Section",
    "bar_chart",
    "latex_table",
    "line_chart",
    "report",
    "scatter_plot",
]
