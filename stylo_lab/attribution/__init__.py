"""Who wrote a text, and how sure that is. A text goes down this list once:

inputs.py         check and label the candidates, the background and the questioned texts
reader.py         texts -> tokens, without names and quotations
representation/   tokens -> vectors
kinds.py          who has a rival of the same kind
scorers/          vectors -> scores
validation.py     which works, kinds and authors to hold out; pairing.py does it for one suspect
trials.py         the held-out scores
calibration.py    trials -> likelihood ratios, with their bounds
model.py          all of the above, fitted to one set of known texts; pair_model.py for one suspect
questions/        attribute, likelihood_ratio, verify and segments
explanation/      evidence, verdicts and limits in words
"""
