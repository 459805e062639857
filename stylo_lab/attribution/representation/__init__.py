"""From texts to vectors: tokens, masking, feature sets, passages, and the vectorizer."""
