"""The NumPy model: vectors, encoders, the Lexicon, storage and sentences."""
