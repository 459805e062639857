"""Who wrote a text, and how sure that is. A text goes down this list once:

inputs.py         check and label the candidates, the background and the questioned texts
reader.py         texts -> tokens, without names and quotations
representation/   tokens -> counted pieces -> weighted vectors
scorers/          vectors -> scores: the ridge regression, and the classics as second opinions
statistics.py     scores and distances -> a row of numbers for each text and author
ratios.py         that row -> a likelihood ratio against a stranger, by the coefficients in data/
isolation.py      the one bound on that ratio
model.py          all of the above, fitted to one set of known texts
validation.py     the same model on held-out works: the accuracy and the Tippett plot
questions/        attribute, likelihood_ratio, verify and segments: four views of those ratios
explanation/      evidence, verdicts and limits in words
"""
