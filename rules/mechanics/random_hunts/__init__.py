"""Making up a hunt, or the parts that one lacks. All of it is a pure function of the dice."""
