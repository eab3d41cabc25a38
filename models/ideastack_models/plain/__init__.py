"""SVD, k-means and the plain elbow: for encoders without weights, and for jobs too large to compare every pair."""
