"""The Malaysia paper's labels, planted fakes and the review queue."""
