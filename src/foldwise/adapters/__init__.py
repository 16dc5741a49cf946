"""Bridges to and from scikit-learn, which is imported only when one is used."""
