"""Fig. 6 of Evert et al. (2017): from a table of counts to distances, clusters and their scores.

Start with distances.py, which runs the stages. docs/package.md says what each file is for.
"""
