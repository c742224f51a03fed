"""The trainer: the reference's sums over a whole corpus, compiled, on threads or on Dask."""
