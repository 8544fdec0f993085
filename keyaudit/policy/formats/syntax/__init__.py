"""The notations that policies are written in, read into records that remember their lines."""
