"""Files become a corpus, and the corpus check says what was read."""
