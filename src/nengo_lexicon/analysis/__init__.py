"""Agreement, evaluation, plots and the report. Import from the modules."""
