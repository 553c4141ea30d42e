"""The SSA form that every language lowers to and every target reads."""
