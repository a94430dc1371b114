"""Tables, the HTML report and the highlighted view."""

from spacy_authorsent.report.marks import highlight
from spacy_authorsent.report.page import write_report
from spacy_authorsent.report.tables import Tables, make_tables

__all__ = ["Tables", "highlight", "make_tables", "write_report"]
