"""What each column of a table gives away about another."""
