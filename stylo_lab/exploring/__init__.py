"""Views of a corpus: consensus, projections, contributions, Zeta and the concordance."""
