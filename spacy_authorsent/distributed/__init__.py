"""Analysis on a Dask cluster."""
