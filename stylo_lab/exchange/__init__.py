"""Files that go in and out: stylo's formats, graphs, spreadsheets, and bundled or downloaded data."""
