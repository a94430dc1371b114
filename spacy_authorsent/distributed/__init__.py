"""Analysis on a Dask cluster."""

from spacy_authorsent.distributed.frames import analyze_dataframe

__all__ = ["analyze_dataframe"]
