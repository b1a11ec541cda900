"""K-means, its distances and the indices that choose k."""
