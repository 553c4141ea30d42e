"""Types a method by Java's rules, and lowers it to IR in which every conversion is explicit."""
