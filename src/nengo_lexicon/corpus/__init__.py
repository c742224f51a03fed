"""Files to sentences to token ids, and dependency trees."""
