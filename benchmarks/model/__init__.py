"""The verdict model's simulated cases, and its fit to them. `make model` runs it.

works.py      the corpora as works, each of one kind
cases.py      small cases with known answers, drawn from those
weights.py    the features' weights, fitted through the ridge regression
network.py    the network that turns statistics into ratios, and its ceiling
"""
