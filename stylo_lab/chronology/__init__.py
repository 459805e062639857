"""When a text was written, and where its style breaks.

Dating goes through `dated_works.py` (texts to root frequencies), `regression.py` (those to years), `dating.py` (the
trials and the answer) and `trends.py` (the words behind it). `breaks.py` finds breaks by the test in `cuts.py`.
"""
