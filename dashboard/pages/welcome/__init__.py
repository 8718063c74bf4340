"""What stands in for a page before sign-in, or while there is no company."""
