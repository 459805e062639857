"""Who wrote a text, and how sure that is. A text goes down this list once:

inputs.py         check and label the candidates, the background and the questioned texts
representation/   text -> vectors
kinds.py          who has a rival of the same kind
scorers/          vectors -> scores
validation.py     held-out trials like the case
calibration.py    trials -> likelihood ratios, with their bounds
model.py          all of the above, fitted to one set of known texts
questions/        attribute, likelihood_ratio, verify and segments
explanation/      evidence, verdicts and limits in words
"""
