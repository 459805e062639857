"""Files that go in and out: our own store, stylo's formats, Gephi, Newick and spreadsheets."""
