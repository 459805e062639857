"""What every stage shares: the corpus, the table of counts, metadata, history and the counts file."""
