"""Training the tone models that ship in the package."""
