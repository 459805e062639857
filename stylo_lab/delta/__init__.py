"""The method of Evert et al. (2017), Fig. 6: scale, transform, measure, cluster and score."""
