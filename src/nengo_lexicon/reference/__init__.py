"""The two papers in plain NumPy. Start at `memory` (equation 1) and `encodings` (equation 2)."""
