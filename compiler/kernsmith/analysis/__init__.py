"""Facts about optimised IR that passes and checks share."""
