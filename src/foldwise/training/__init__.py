"""What a trainer is, a few small ones, and combinators that build others."""
