"""When a text was written, and where its style breaks.

dated_works.py    dated texts -> root frequencies
regression.py     root frequencies -> years
trials.py         held-out works -> the error
dating.py         `date` and its answer
trends.py         the words that rise and fall

blocks.py         one text -> a vector for each block
cuts.py           vectors -> a score for each cut, and its p
breaks.py         `breaks` and its answer
"""
