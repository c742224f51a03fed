"""What the scripts in ``experiments/`` share: their options, outputs and sweeps."""
